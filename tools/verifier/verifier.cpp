#include "verifier/verifier.hpp"

#include "verifier/doubts.hpp"
#include "verifier/search.hpp"
#include "verifier/variations.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tools::verifier {
namespace {

/// Refuses a huge dispatch before any memory is made for it.
Resources planIfFeasible(const Job& job, const Subject& subject) {
    constexpr std::uint64_t fewestSteps = 64;
    const std::uint64_t most =
        dispatchFactor * std::max(job.stepLimit.value_or(0), sim::defaultStepLimit) / fewestSteps;
    auto invocations = static_cast<double>(subject.invocations());
    for (const std::uint32_t count : job.groups.value_or(Groups{1, 1, 1})) invocations *= count;
    if (invocations > static_cast<double>(most))
        throw TooMuchWork{fmt::format("The dispatch has more than {} invocations.", most)};
    return planResources(job, subject);
}

/// All are witnesses, unless the job has the truth. Then only the widths that short subgroups may have are needed too.
SizeSet sizesToRun(const Job& job, const Subject& subject, SizeSet asked) {
    if (job.expectations.empty() && !(job.reference && subject.sizes().contains(*job.reference)))
        return subject.sizes();
    SizeSet sizes = asked | (job.reference ? SizeSet{*job.reference} : SizeSet{});
    for (const SubgroupSize size : asked) sizes = sizes | SizeSet{SizeSet::all().nearest(size.value() / 2)};
    return (sizes | (asked.contains(32) ? SizeSet{8} : SizeSet{})) & subject.sizes();
}

std::vector<Unreached> unreachedOf(const sim::Interface& interface, const std::vector<bool>& reached) {
    std::vector<Unreached> unreached;
    std::set<std::tuple<std::string, std::uint32_t, std::uint32_t>> listed;
    const auto add = [&](const sim::Place& place, const std::string& operation) {
        if (listed.emplace(place.file, place.line, place.line == 0 ? place.instruction : 0).second)
            unreached.push_back({placeOf(place), operation});
    };
    std::vector<bool> isTold = reached;
    for (const sim::SubgroupOperation& operation : interface.subgroupOperations) {
        if (reached[operation.block]) continue;
        add(operation.place, operation.name);
        isTold[operation.block] = true;
    }
    for (std::size_t block = 0; block < interface.blocks.size(); ++block) {
        if (!isTold[block] && !interface.blocks[block].isEmpty) add(interface.blocks[block].place, "");
    }
    std::ranges::sort(unreached, {}, [](const Unreached& x) {
        return std::tuple{x.operation.empty(), std::string_view{x.place.file}, x.place.line, x.place.instruction};
    });
    return unreached;
}

class Verification {
public:
    explicit Verification(const Job& job)
        : job_(&job), subject_(job), asked_(job.claimed.value_or(SizeSet::all()) & subject_.sizes()),
          resources_(planIfFeasible(job, subject_)), runner_(job, subject_, resources_),
          evidence_(runner_, sizesToRun(job, subject_, asked_)) {}

    Verdict run() && {
        for (LeftOut leftOut : subject_.leftOut()) {
            leftOut.sizes = leftOut.sizes & job_->claimed.value_or(SizeSet::all());
            if (!leftOut.sizes.empty()) verdict_.leftOut.push_back(std::move(leftOut));
        }
        verdict_.doubt = asked_.empty() ? Doubt{Doubt::Kind::eNoSizeFits} : doubtWorkgroup(subject_);
        if (verdict_.doubt) {
            verdict_.undecided = asked_;
            return std::move(verdict_);
        }
        found_ = search(runner_, evidence_);
        judgeSizes();
        judgeVariations();
        describe();
        return std::move(verdict_);
    }

private:
    /// Why no size can be called right.
    std::optional<Doubt> generalDoubt() {
        const Input input = found_.telling.empty() ? runner_.maker().make({standardFills()[0]}) : found_.telling[0];
        if (const std::optional<Gate> gate = findGate(runner_, evidence_, input)) {
            verdict_.gate = gate->constant;
            if (auto doubt = doubtGate(*gate, evidence_);
                doubt && (!found_.doubt || found_.doubt->kind != Doubt::Kind::eUnsuitable))
                return doubt;
        }
        return found_.doubt ? found_.doubt : doubtCoverage(runner_, evidence_);
    }

    /// A file can only have foreseen what the job gave.
    bool doubtsExpectation() {
        Doubt doubt = doubtAbout(Doubt::Kind::eExpectedOfMadeUp, resources_);
        if (doubt.buffers.empty() && doubt.members.empty() && doubt.pushConstants.empty()) return false;
        const auto onlyDiffers = [&](SubgroupSize size) {
            return std::ranges::all_of(evidence_.trial(size).sightings, [&](const Sighting& sighting) {
                return !job_->waivers.isFault(sighting.finding) ||
                       sighting.finding.kind == name(sim::FaultKind::eDiffers);
            });
        };
        if (!evidence_.sound().empty()) return false;
        for (const SubgroupSize size : asked_) {
            if (onlyDiffers(size)) verdict_.wrong = verdict_.wrong - SizeSet{size};
        }
        verdict_.doubt = std::move(doubt);
        return true;
    }

    void judgeSizes() {
        const SizeSet comparable = evidence_.sound() - evidence_.unfinished() - found_.spared;
        if (!job_->expectations.empty()) decision_ = {Basis::eExpected, {}, comparable};
        else if (found_.effort.inputs != 0)
            decision_ = decide(evidence_.agreement(),
                               {comparable, subject_.sizesHoldingWorkgroup(), job_->claimed, job_->reference});
        verdict_.wrong = (asked_ - evidence_.sound()) | (asked_ & decision_.differing);
        if (job_->expectations.empty() || !doubtsExpectation())
            verdict_.doubt = verdict_.wrong == asked_ ? std::nullopt : generalDoubt();
        if (!verdict_.doubt) verdict_.right = asked_ & decision_.right;
        verdict_.undecided = asked_ - verdict_.right - verdict_.wrong;
        if (verdict_.undecided.empty()) verdict_.doubt.reset();
        else if (!verdict_.doubt) verdict_.doubt = doubtOf(verdict_.undecided, comparable);
        if (job_->expectations.empty() && found_.effort.inputs != 0)
            verdict_.agreeing = evidence_.agreement().groupsOf(comparable);
    }

    [[nodiscard]] std::optional<Doubt> doubtOf(SizeSet undecided, SizeSet comparable) const {
        if (!(undecided & found_.spared).empty()) return found_.doubtOfSpared;
        if ((undecided & comparable).empty()) return Doubt{Doubt::Kind::eNeverEnds};
        return doubtResults(runner_, evidence_, undecided & comparable, decision_.truth);
    }

    void judgeVariations() {
        const SizeSet unfit = (found_.effort.sizes - evidence_.sound()) | decision_.differing |
                              (decision_.basis == Basis::eClaim ? found_.effort.sizes - decision_.right : SizeSet{});
        verdict_.variations = tryVariations(runner_, found_.telling, verdict_.right, unfit);
        SizeSet advisable = verdict_.right;
        for (const Variation& variation : verdict_.variations) {
            if (!variation.failed) continue;
            const bool isShort = variation.behaviour.lanes != 0;
            (isShort ? verdict_.needsFull : verdict_.assumesLaneOrder) = true;
            if (!isShort && variation.counts)
                advisable = advisable - SizeSet::between(1, Way{variation.behaviour}.size());
        }
        if (verdict_.needsFull) advisable = advisable & subject_.fullSizes();
        if (decision_.basis != Basis::eClaim || !decision_.comparedWithNothing) verdict_.advisable = advisable;
    }

    /// The faults of a size's own runs, and then how its results stand to the right ones.
    [[nodiscard]] Trial trialOf(SubgroupSize size) const {
        Trial trial = evidence_.trial(size);
        if (!decision_.truth || !evidence_.sound().contains(size)) return trial;
        const SizeSet rivals = evidence_.agreement().withStanding(size, decision_.right, Agreement::Standing::eDiffers);
        const bool isRival = !rivals.empty() && !rivals.contains(*decision_.truth);
        const std::optional<Sighting> contrast =
            evidence_.contrast(size, isRival ? rivals.nearest(32) : *decision_.truth);
        if (contrast && (verdict_.wrong.contains(size) || !job_->waivers.isFault(contrast->finding)))
            trial.sightings.push_back(*contrast);
        return trial;
    }

    /// A claim fails if one of its sizes is wrong, even if it is not known which.
    [[nodiscard]] Answer answer() const {
        const bool fails = !verdict_.wrong.empty() || std::ranges::any_of(verdict_.variations, [](const Variation& x) {
            return x.counts && x.failed;
        });
        if (!verdict_.doubt) return fails ? Answer::eFailed : Answer::ePassed;
        const bool disagree = verdict_.doubt->kind == Doubt::Kind::eSizesDisagree &&
                              std::ranges::any_of(verdict_.undecided, [&](SubgroupSize size) {
                                  return !evidence_.agreement()
                                              .withStanding(size, verdict_.undecided, Agreement::Standing::eDiffers)
                                              .empty();
                              });
        return job_->claimed && (fails || disagree) ? Answer::eFailed : Answer::eUndecided;
    }

    void describe() {
        for (const SubgroupSize size : asked_) verdict_.sizes.push_back(trialOf(size));
        verdict_.answer = answer();
        verdict_.basis = decision_.basis;
        verdict_.reference = decision_.truth;
        verdict_.comparedWithNothing = decision_.comparedWithNothing && !verdict_.right.empty();
        verdict_.blocks = subject_.interface().blocks.size();
        if (!found_.effort.groups.empty()) verdict_.unreached = unreachedOf(subject_.interface(), evidence_.reached());
        verdict_.effort = found_.effort;
        std::vector<Finding> findings(evidence_.findings().begin(), evidence_.findings().end());
        for (const Variation& variation : verdict_.variations)
            for (const Sighting& sighting : variation.sightings) findings.push_back(sighting.finding);
        if (found_.effort.inputs != 0) verdict_.needlessWaivers = job_->waivers.needless(findings);
    }

    const Job* job_;
    Subject subject_;
    SizeSet asked_;
    Resources resources_;
    Runner runner_;
    Evidence evidence_;
    SearchResult found_;
    Decision decision_;
    Verdict verdict_;
};

} // namespace

Verdict verify(const Job& job) { return Verification{job}.run(); }

} // namespace tools::verifier
