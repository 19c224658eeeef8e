#include "verifier/search.hpp"

#include "verifier/doubts.hpp"

#include <algorithm>
#include <cmath>

namespace tools::verifier {
namespace {

constexpr Groups oneGroup{1, 1, 1};
constexpr std::size_t fewInputs = 12;
constexpr std::size_t mostTelling = 5;
constexpr std::size_t mostConstants = 12;

using Values = std::vector<std::uint64_t>;

class Search {
public:
    Search(Runner& runner, Evidence& evidence)
        : runner_(&runner), job_(&runner.job()), resources_(&runner.resources()), evidence_(&evidence),
          groups_(job_->groups.value_or(job_->expectations.empty() ? severalGroups() : oneGroup)),
          isCounter_(resources_->parameters.size()) {
        for (const Fill& fill : job_->fill ? std::vector{*job_->fill} : standardFills()) {
            if (job_->fill || !fill.startsHigh || runner.subject().lowersAtomically()) fills_.push_back(fill);
        }
        isMadeUp_ = std::ranges::any_of(resources_->all, [](const Resource& resource) {
            return resource.hasMadeUpData || resource.hasMadeUpMembers;
        });
    }

    SearchResult run() && {
        result_.effort.sizes = evidence_->sound();
        if (!job_->expectations.empty()) {
            attempt({fills_[0], groups_, valuesOf(0), true});
        } else if (findFirst()) {
            tryLengths();
            raiseParameters();
            tryFills();
            tryConstants();
            changeParameters();
        }
        conclude();
        return std::move(result_);
    }

private:
    /// Well above the dispatch, equal to it, ending within it, and around the size of a workgroup or a subgroup.
    [[nodiscard]] Values lengths() const {
        if (resources_->parameters.empty() || job_->length) return {job_->length.value_or(0)};
        const std::uint64_t workgroup = runner_->subject().invocations();
        const std::uint64_t all = runner_->maker().invocations(job_->groups.value_or(severalGroups()));
        return {2 * all + workgroup / 2 + 5, all, all - workgroup * 3 / 14, workgroup + 1, workgroup, 37, 16, 3, 1};
    }

    [[nodiscard]] Groups severalGroups() const {
        const std::array<bool, 3> reads = runner_->subject().interface().readsWorkgroupId;
        return {reads[0] ? 3U : 1U, reads[1] ? 2U : 1U, reads[2] ? 2U : 1U};
    }

    [[nodiscard]] std::uint64_t fitted(std::size_t parameter, std::uint64_t value) const {
        const ScalarType type = resources_->parameters[parameter].type;
        return std::min(value, UINT64_MAX >> (65 - 8 * type.bytes));
    }

    [[nodiscard]] Values valuesOf(std::uint64_t length) const {
        Values values(resources_->parameters.size());
        for (std::size_t parameter = 0; parameter < values.size(); ++parameter)
            values[parameter] = fitted(parameter, length);
        return values;
    }

    [[nodiscard]] bool isOver() {
        const std::uint64_t budget = result_.effort.inputs < fewInputs ? 4 * searchBudget : searchBudget;
        const bool isSpent = runner_->work() > budget || seen_.size() >= mostInputs;
        if (evidence_->sound().empty()) return true;
        result_.effort.outOfBudget = result_.effort.outOfBudget || (isSpent && isMadeUp_);
        return isSpent;
    }

    /// A parameter that the shader writes is a counter, and starts at zero. Says whether one did not.
    bool learnCounters(const Experiment& experiment) {
        bool startedWrong = false;
        for (const Run& run : experiment.runs) {
            for (std::size_t parameter = 0; parameter < run.wroteParameter.size(); ++parameter) {
                if (!run.wroteParameter[parameter]) continue;
                isCounter_[parameter] = true;
                startedWrong = startedWrong || experiment.input.recipe.values[parameter] != 0;
            }
        }
        return startedWrong;
    }

    /// Empty if the same input has been tried.
    std::optional<Experiment> experiment(Recipe recipe) {
        recipe.patient = recipe.patient || !isMadeUp_;
        recipe.standsForSeveral = recipe.groups != groups_;
        while (true) {
            for (std::size_t parameter = 0; parameter < isCounter_.size(); ++parameter) {
                if (isCounter_[parameter]) recipe.values[parameter] = 0;
            }
            Input input = runner_->maker().make(recipe);
            if (!seen_.insert(fingerprint(input, *resources_)).second) return std::nullopt;

            Experiment made = conduct(*runner_, std::move(input), evidence_->sound(), longestRun_);
            runner_->countInput(made.input);
            if (!learnCounters(made)) return made;
        }
    }

    /// Says whether it showed something.
    bool accept(const Experiment& made) {
        const Recipe& recipe = made.input.recipe;
        const bool shows = made.worth == Worth::eShows;
        ++(shows ? result_.effort.inputs : result_.effort.setAside);
        if (!shows) noteSetback(made);
        if (!made.counts()) return false;
        if (!made.spared.empty() && !result_.doubtOfSpared) result_.doubtOfSpared = doubtOf(made);
        result_.spared = result_.spared | made.spared;
        for (const Run& run : made.runs) {
            if (run.outcome.finished) longestRun_ = std::max(longestRun_, run.outcome.steps);
        }
        const bool isNews = evidence_->add(made);
        const bool hasNewGroups = std::ranges::count(result_.effort.groups, recipe.groups) == 0;
        if (hasNewGroups) result_.effort.groups.push_back(recipe.groups);
        if (shows && (isNews || hasNewGroups || result_.telling.size() < 3) && result_.telling.size() < mostTelling)
            result_.telling.push_back(made.input);
        return shows;
    }

    /// Falls back to one workgroup if several are too many.
    bool attempt(Recipe recipe, bool onlyForNewCode = false) {
        while (recipe.patient || !isOver()) {
            const std::optional<Experiment> made = experiment(recipe);
            lastWorth_ = made ? made->worth : Worth::eUnsuitable;
            lastBlamed_ = made && made->obstacle ? made->obstacle->sources : 0;
            if (!made) return false;
            if (onlyForNewCode && !(made->counts() && evidence_->reachesNewCode(*made))) return false;
            if (mayNeedMoreGroups(*made) && tryMoreGroups(recipe)) return true;
            if (accept(*made)) return true;
            if (made->worth != Worth::eGroupsCollide && made->worth != Worth::eGroupsOverrun) return false;
            groups_ = recipe.groups = oneGroup;
        }
        return false;
    }

    /// Where each subgroup takes a row, a wide size needs more workgroups for the same work.
    [[nodiscard]] bool mayNeedMoreGroups(const Experiment& made) const {
        return !triedMoreGroups_ && !job_->groups && job_->expectations.empty() && made.worth == Worth::eShows &&
               runner_->subject().interface().readsWorkgroupId[0] && evidence_->coversUnequally(made);
    }

    bool tryMoreGroups(Recipe recipe) {
        constexpr std::uint64_t mostInvocations = std::uint64_t{1} << 18;
        triedMoreGroups_ = true;
        std::uint64_t rows = 0;
        const auto consider = [&](std::uint64_t count) {
            if (count * runner_->subject().invocations() <= mostInvocations && count < mostInvocations)
                rows = std::max(rows, count);
        };
        for (const std::uint64_t length : lengths()) consider(length);
        for (const Resource& resource : resources_->all)
            for (const Patch& patch : resource.patches) consider(patch.bits);
        for (const std::int64_t constant : runner_->subject().interface().comparedIntegers)
            consider(static_cast<std::uint64_t>(constant) + 1);
        if (rows <= recipe.groups[0]) return false;
        recipe.groups = {static_cast<std::uint32_t>(rows), 1, 1};
        const std::optional<Experiment> made = experiment(recipe);
        if (!made || made->worth != Worth::eShows || evidence_->coversUnequally(*made)) return false;
        groups_ = recipe.groups;
        result_.effort.groupsFollowSize = true;
        return accept(*made);
    }

    /// If it suits one workgroup and not several, the search goes on with one.
    bool attemptFirst(Recipe recipe) {
        recipe.groups = groups_;
        if (attempt(recipe)) return true;
        if (job_->groups || groups_ == oneGroup || (lastWorth_ != Worth::eUnsuitable && lastWorth_ != Worth::eTooSlow))
            return false;
        const std::optional<Doubt> collision = lastCollision_;
        const Groups several = std::exchange(groups_, oneGroup);
        recipe.groups = oneGroup;
        if (!attempt(recipe)) {
            groups_ = several;
            return false;
        }
        if (!result_.doubt) result_.doubt = collision;
        return true;
    }

    /// The parameters that may be counters are first tried at zero.
    bool attemptCleared(Recipe recipe) {
        const Values lengths = recipe.values;
        for (std::size_t parameter = 0; parameter < lengths.size(); ++parameter) {
            if (resources_->parameters[parameter].mayBeCounter) recipe.values[parameter] = 0;
        }
        return recipe.values != lengths && !job_->length && attemptFirst(recipe);
    }

    bool findFirstWith(const Fill& fill) {
        for (const std::uint64_t length : lengths()) {
            const Recipe recipe{fill, groups_, valuesOf(length)};
            if ((fill.name == fills_[0].name && attemptCleared(recipe)) || attemptFirst(recipe))
                return adopt(recipe, length);
            // Another length does not mend the data.
            if (lastWorth_ == Worth::eNothingFinite || (lastBlamed_ != 0 && !blamesParameter(lastBlamed_))) break;
        }
        return false;
    }

    /// If every input was cut short, one gets all the steps that the job allows.
    bool findFirst() {
        if (std::ranges::any_of(fills_, [&](const Fill& fill) { return findFirstWith(fill); })) return true;
        if (!slowest_) return false;
        Recipe patient = *slowest_;
        patient.patient = true;
        return attemptFirst(patient) && adopt(patient, 0);
    }

    [[nodiscard]] bool blamesParameter(sim::Sources sources) const {
        return std::ranges::any_of(resources_->parameters, [&](const Parameter& parameter) {
            return (sources & sourceBit(parameter.resource)) != 0;
        });
    }

    bool adopt(const Recipe& recipe, std::uint64_t length) {
        base_ = recipe;
        baseLength_ = length;
        return true;
    }

    void tryLengths() {
        for (const std::uint64_t length : lengths()) {
            if (length < baseLength_ && attempt({base_.fill, groups_, valuesOf(length)}))
                otherLengths_.push_back(length);
        }
    }

    /// If one parameter has to be small, the others need not be.
    void raiseParameters() {
        const Values all = lengths();
        for (std::size_t parameter = 0; parameter < base_.values.size() && baseLength_ < all[0]; ++parameter) {
            for (const std::uint64_t length : std::span{all}.first(std::min<std::size_t>(all.size(), 3))) {
                Recipe raised{base_.fill, groups_, base_.values};
                raised.values[parameter] = fitted(parameter, length);
                if (length <= baseLength_ || !attempt(raised)) continue;
                base_.values = raised.values;
                break;
            }
        }
    }

    /// What goes wrong between workgroups seldom depends on the data, so most fills get only one.
    [[nodiscard]] Groups fewestGroups() const {
        return job_->groups || result_.effort.groupsFollowSize ? groups_ : oneGroup;
    }

    void tryFills() {
        std::vector<bool> showed;
        showed.reserve(fills_.size());
        for (const Fill& fill : fills_)
            showed.push_back(attempt({fill, showed.size() % 4 == 0 ? groups_ : fewestGroups(), base_.values}));
        for (std::size_t index = 0; index < fills_.size() && !otherLengths_.empty(); ++index) {
            if (!showed[index] || index % 2 == 1)
                attempt({fills_[index], groups_, valuesOf(otherLengths_[index / 2 % otherLengths_.size()])});
        }
    }

    /// The largest first, since the standard fills have the small ones. A mark such as a missing key may guard code
    /// that a whole subgroup must agree to enter, or code that has been reached in another way.
    void tryConstants() {
        if (job_->fill) return;
        const sim::Interface& interface = runner_->subject().interface();
        std::vector<double> constants(interface.comparedFloats.begin(), interface.comparedFloats.end());
        for (const std::int64_t integer : interface.comparedIntegers) constants.push_back(static_cast<double>(integer));
        std::erase_if(constants, [](double value) { return std::isnan(value) || value == 0 || value == 1; });
        std::ranges::sort(constants, std::greater{}, [](double value) { return std::pair{std::abs(value), value}; });
        for (std::size_t index = 0;
             index < constants.size() && (index < mostConstants / 4 || evidence_->leavesCodeUnreached()); ++index) {
            if (index < 4 * mostConstants)
                attempt({constantFill(constants[index]), index == 0 ? groups_ : fewestGroups(), base_.values},
                        index >= mostConstants / 4);
        }
    }

    /// One at a time, as flags, offsets and modes. An input counts only if it reaches new code.
    void changeParameters() {
        if (job_->length) return;
        Values candidates{0, 1};
        for (const std::int64_t constant : runner_->subject().interface().comparedIntegers) {
            if (constant > 1 && candidates.size() < mostConstants)
                candidates.push_back(static_cast<std::uint64_t>(constant));
        }
        std::vector<Values> open{base_.values};
        for (std::size_t next = 0; next < open.size(); ++next) {
            for (const std::uint64_t value : candidates) {
                for (std::size_t parameter = 0; parameter < base_.values.size() && evidence_->leavesCodeUnreached();
                     ++parameter) {
                    Recipe changed{base_.fill, groups_, open[next]};
                    changed.values[parameter] = fitted(parameter, value);
                    if (attempt(changed, true)) open.push_back(changed.values);
                }
            }
        }
    }

    [[nodiscard]] Doubt doubtOf(const Experiment& made) const {
        Doubt doubt = doubtAbout(Doubt::Kind::eUnsuitable, *resources_, made.obstacle ? made.obstacle->sources : 0);
        if (made.obstacle)
            doubt.sighting = {tools::findingOf(*made.obstacle), runner_->maker().describe(made.input.recipe)};
        return doubt;
    }

    void noteSetback(const Experiment& made) {
        const Recipe& recipe = made.input.recipe;
        // The tamest of those is the one to wait for.
        if (made.worth == Worth::eTooSlow &&
            (!slowest_ || (recipe.fill.name == "small" && slowest_->fill.name != "small")))
            slowest_ = recipe;
        Doubt doubt = doubtOf(made);
        if (made.worth == Worth::eNothingWritten) doubt.kind = Doubt::Kind::eNothingWritten;
        if (made.worth == Worth::eMostlyOutside) doubt.kind = Doubt::Kind::eMostlyOutside;
        if (made.worth == Worth::eNothingFinite) doubt.kind = Doubt::Kind::eNothingFinite;
        if (made.worth == Worth::eGroupsCollide) doubt.kind = Doubt::Kind::eWorkgroupsCollide;
        if (!firstSetback_ && made.worth != Worth::eGroupsOverrun) firstSetback_ = doubt;

        // Stores that collide through keys which the shader itself keeps within bounds may be its own fault, and no
        // other input settles that. So may a collision of workgroups at a place that a parameter gives.
        const bool isRace =
            made.worth == Worth::eUnsuitable && made.obstacle && made.obstacle->kind == sim::FaultKind::eRace;
        const bool ofParameter = isRace && blamesParameter(made.obstacle->sources);
        const bool throughKeys = isRace && !ofParameter && recipe.fill.nature == Fill::Nature::eArbitrary;
        if (!result_.doubt && (throughKeys || made.worth == Worth::eGroupsCollide)) result_.doubt = doubt;
        doubt.kind = Doubt::Kind::eWorkgroupsCollide;
        lastCollision_ = ofParameter && made.obstacle->betweenWorkgroups ? std::optional{doubt} : std::nullopt;
    }

    void conclude() {
        if (result_.effort.inputs == 0)
            result_.doubt = firstSetback_.value_or(doubtAbout(Doubt::Kind::eUnsuitable, *resources_));
        result_.effort.hasMadeUpInputs = isMadeUp_;
        std::ranges::sort(result_.effort.groups);
        for (const Resource& resource : resources_->all) {
            if (resource.written && !resource.scratch) ++result_.effort.comparedBuffers;
            if (!resource.given && !resource.label.empty()) result_.effort.madeUp.push_back(resource.label);
        }
        for (const Parameter& parameter : resources_->parameters) {
            if (parameter.resource == Resources::pushConstants) result_.effort.madeUp.push_back(parameter.member);
        }
    }

    Runner* runner_;
    const Job* job_;
    const Resources* resources_;
    Evidence* evidence_;
    std::vector<Fill> fills_;
    bool isMadeUp_;
    SearchResult result_;

    Groups groups_;
    std::vector<bool> isCounter_;
    std::set<std::uint64_t> seen_;
    std::uint64_t longestRun_ = 0;
    bool triedMoreGroups_ = false;
    Recipe base_; ///< The first that showed something.
    std::uint64_t baseLength_ = 0;
    Values otherLengths_;

    Worth lastWorth_ = Worth::eShows;
    sim::Sources lastBlamed_ = 0;
    std::optional<Doubt> lastCollision_;
    std::optional<Recipe> slowest_;
    std::optional<Doubt> firstSetback_;
};

} // namespace

SearchResult search(Runner& runner, Evidence& evidence) { return Search{runner, evidence}.run(); }

} // namespace tools::verifier
