#include "assemble.hpp"

#include <cstring>
#include <initializer_list>
#include <string_view>

namespace proof {
namespace {

using Words = std::vector<std::uint32_t>;

// The SPIR-V specification's numbers, kept apart from the reader's own.
// clang-format off
enum Spirv : std::uint16_t {
    OpExtension = 10, OpMemoryModel = 14, OpEntryPoint = 15, OpExecutionMode = 16, OpCapability = 17, OpTypeVoid = 19,
    OpTypeBool = 20, OpTypeArray = 28, OpTypePointer = 32, OpSpecConstantOp = 52, OpVariable = 59, OpLoad = 61,
    OpAccessChain = 65, OpUDiv = 134, OpUGreaterThanEqual = 174, OpSelectionMerge = 247, OpBranch = 249,
    OpBranchConditional = 250, CapabilityBasic = 61, Input = 1, Shared = 4, SubgroupSize = 36,
    OpTypeInt = 21, OpTypeFloat = 22, OpTypeVector = 23, OpTypeFunction = 33, OpConstant = 43, OpSpecConstant = 50,
    OpSpecConstantComposite = 51, OpFunction = 54, OpFunctionEnd = 56, OpDecorate = 71, OpLabel = 248, OpReturn = 253,
    OpExecutionModeId = 331, OpGroupNonUniformIAdd = 349, OpGroupNonUniformQuadSwap = 366,
    OpTypeCooperativeMatrixKHR = 4456, OpEmitMeshTasksEXT = 5294,
    CapabilityShader = 1, CapabilityClustered = 67, CapabilityQuad = 68, CapabilityMeshShading = 5283,
    CapabilityVulkanMemoryModel = 5345, CapabilityCooperativeMatrix = 6022,
    ModelVertex = 0, ModelFragment = 4, ModelGLCompute = 5, ModelTask = 5364, ModelMesh = 5365,
    OriginUpperLeft = 7, LocalSize = 17, OutputVertices = 26, LocalSizeId = 38, OutputPrimitives = 5270,
    OutputTriangles = 5298,
    Logical = 0, Glsl450 = 1, VulkanMemory = 3, SpecId = 1, BuiltIn = 11, WorkgroupSize = 25, ClusteredReduce = 3,
    ScopeWorkgroup = 2, ScopeSubgroup = 3, MatrixAccumulator = 2,
};

enum Id : std::uint8_t {
    Main = 1, Void, Signature, Uint, Uvec3, Float, Matrix, Entry, Sum, Swapped,
    X, Y, Z, Xyz, One, Sixteen, Subgroup, MatrixScope, MatrixUse, Cluster,
    Zero, Dividend, Length, Array, ArrayPointer, WordPointer, Memory, Word, Loaded,
    SizePointer, SizeVariable, Size, Boolean, IsWide, Wide, Merge, Bound,
};
// clang-format on

class Assembler {
public:
    explicit Assembler(const vksg::Shader& shader)
        : shader_(shader), words_{0x07230203, shader.spirvVersion, 0, Bound, 0} {}

    Words assemble() && {
        preamble();
        modes();
        declarations();
        body();
        return std::move(words_);
    }

private:
    void preamble() {
        const bool meshShading = is(VK_SHADER_STAGE_TASK_BIT_EXT) || is(VK_SHADER_STAGE_MESH_BIT_EXT);
        emit(OpCapability, {CapabilityShader});
        if (readsSize()) emit(OpCapability, {CapabilityBasic});
        if (does(VK_SUBGROUP_FEATURE_CLUSTERED_BIT)) emit(OpCapability, {CapabilityClustered});
        if (does(VK_SUBGROUP_FEATURE_QUAD_BIT)) emit(OpCapability, {CapabilityQuad});
        if (meshShading) emit(OpCapability, {CapabilityMeshShading});
        if (hasMatrix()) {
            emit(OpCapability, {CapabilityVulkanMemoryModel});
            emit(OpCapability, {CapabilityCooperativeMatrix});
            emit(OpExtension, {}, "SPV_KHR_cooperative_matrix");
        }
        if (meshShading) emit(OpExtension, {}, "SPV_EXT_mesh_shader");
        emit(OpMemoryModel, {Logical, hasMatrix() ? VulkanMemory : Glsl450});
        const std::size_t entryPoint = words_.size();
        emit(OpEntryPoint, {model(), Main}, "main");
        const bool listsMemory = shader_.sharedMemory != 0 && shader_.spirvVersion >= vksg::spirvVersion(1, 4);
        if (!readsSize() && !listsMemory) return;
        words_.push_back(readsSize() ? SizeVariable : Memory);
        words_[entryPoint] += 1U << 16U;
    }

    void modes() {
        const auto [x, y, z] = shader_.workgroup;
        if (shader_.features.contains(vksg::Feature::eMaintenance4))
            emit(OpExecutionModeId, {Main, LocalSizeId, X, Y, Z});
        else if (x != 0) emit(OpExecutionMode, {Main, LocalSize, x, y, z});
        if (is(VK_SHADER_STAGE_FRAGMENT_BIT)) emit(OpExecutionMode, {Main, OriginUpperLeft});
        if (is(VK_SHADER_STAGE_MESH_BIT_EXT)) {
            emit(OpExecutionMode, {Main, OutputVertices, 3});
            emit(OpExecutionMode, {Main, OutputPrimitives, 1});
            emit(OpExecutionMode, {Main, OutputTriangles});
        }
    }

    void declarations() {
        if (shader_.shapeBySize) {
            emit(OpDecorate, {X, SpecId, 0});
            emit(OpDecorate, {Xyz, BuiltIn, WorkgroupSize});
        }
        if (readsSize()) emit(OpDecorate, {SizeVariable, BuiltIn, SubgroupSize});
        emit(OpTypeVoid, {Void});
        emit(OpTypeFunction, {Signature, Void});
        emit(OpTypeInt, {Uint, 32, 0});
        emit(shader_.shapeBySize ? OpSpecConstant : OpConstant, {Uint, X, shader_.workgroup[0]});
        emit(OpConstant, {Uint, Y, shader_.workgroup[1]});
        emit(OpConstant, {Uint, Z, shader_.workgroup[2]});
        emit(OpConstant, {Uint, One, 1});
        emit(OpConstant, {Uint, Subgroup, ScopeSubgroup});
        emit(OpConstant, {Uint, Cluster, shader_.clusterSize});
        if (shader_.shapeBySize) {
            emit(OpTypeVector, {Uvec3, Uint, 3});
            emit(OpSpecConstantComposite, {Uvec3, Xyz, X, Y, Z});
        }
        if (shader_.sharedMemory != 0) sharedArray();
        if (readsSize()) {
            emit(OpTypeBool, {Boolean});
            emit(OpTypePointer, {SizePointer, Input, Uint});
            emit(OpVariable, {SizePointer, SizeVariable, Input});
        }
        if (!hasMatrix()) return;
        const bool wide = shader_.uses.contains(vksg::Use::eWorkgroupMatrix);
        emit(OpTypeFloat, {Float, 32});
        emit(OpConstant, {Uint, Sixteen, 16});
        emit(OpConstant, {Uint, MatrixScope, wide ? ScopeWorkgroup : ScopeSubgroup});
        emit(OpConstant, {Uint, MatrixUse, MatrixAccumulator});
        emit(OpTypeCooperativeMatrixKHR, {Matrix, Float, MatrixScope, Sixteen, Sixteen, MatrixUse});
    }

    void sharedArray() {
        const auto length = static_cast<std::uint32_t>(shader_.sharedMemory / 4);
        emit(OpConstant, {Uint, Zero, 0});
        emit(OpConstant, {Uint, Dividend, length * shader_.workgroup[0]});
        if (shader_.shapeBySize) emit(OpSpecConstantOp, {Uint, Length, OpUDiv, Dividend, X});
        else emit(OpConstant, {Uint, Length, length});
        emit(OpTypeArray, {Array, Uint, Length});
        emit(OpTypePointer, {ArrayPointer, Shared, Array});
        emit(OpTypePointer, {WordPointer, Shared, Uint});
        emit(OpVariable, {ArrayPointer, Memory, Shared});
    }

    void body() {
        emit(OpFunction, {Void, Main, 0, Signature});
        emit(OpLabel, {Entry});
        if (shader_.sharedMemory != 0) {
            emit(OpAccessChain, {WordPointer, Word, Memory, Zero});
            emit(OpLoad, {Uint, Loaded, Word});
        }
        if (readsSize()) emit(OpLoad, {Uint, Size, SizeVariable});
        if (shader_.clusterBySize) {
            emit(OpUGreaterThanEqual, {Boolean, IsWide, Size, Cluster});
            emit(OpSelectionMerge, {Merge, 0});
            emit(OpBranchConditional, {IsWide, Wide, Merge});
            emit(OpLabel, {Wide});
        }
        if (does(VK_SUBGROUP_FEATURE_CLUSTERED_BIT)) {
            emit(OpGroupNonUniformIAdd, {Uint, Sum, Subgroup, ClusteredReduce, One, Cluster});
        }
        if (shader_.clusterBySize) {
            emit(OpBranch, {Merge});
            emit(OpLabel, {Merge});
        }
        if (does(VK_SUBGROUP_FEATURE_QUAD_BIT)) emit(OpGroupNonUniformQuadSwap, {Uint, Swapped, Subgroup, One, One});
        if (is(VK_SHADER_STAGE_TASK_BIT_EXT)) emit(OpEmitMeshTasksEXT, {One, One, One});
        else emit(OpReturn, {});
        emit(OpFunctionEnd, {});
    }

    void emit(Spirv opcode, std::initializer_list<std::uint32_t> operands, std::string_view text = {}) {
        const std::size_t start = words_.size();
        words_.push_back(opcode);
        words_.insert(words_.end(), operands);
        if (!text.empty()) {
            const std::size_t textStart = words_.size();
            words_.resize(textStart + text.size() / 4 + 1);
            std::memcpy(&words_[textStart], text.data(), text.size());
        }
        words_[start] |= static_cast<std::uint32_t>(words_.size() - start) << 16U;
    }

    [[nodiscard]] Spirv model() const {
        switch (shader_.stage.value()) {
        case VK_SHADER_STAGE_VERTEX_BIT: return ModelVertex;
        case VK_SHADER_STAGE_FRAGMENT_BIT: return ModelFragment;
        case VK_SHADER_STAGE_TASK_BIT_EXT: return ModelTask;
        case VK_SHADER_STAGE_MESH_BIT_EXT: return ModelMesh;
        default: return ModelGLCompute;
        }
    }
    [[nodiscard]] bool is(VkShaderStageFlagBits stage) const { return shader_.stage == stage; }
    [[nodiscard]] bool does(VkSubgroupFeatureFlags operation) const { return (shader_.operations & operation) != 0; }
    [[nodiscard]] bool hasMatrix() const { return !shader_.uses.empty() && !readsSize(); }
    [[nodiscard]] bool readsSize() const { return shader_.uses.contains(vksg::Use::eSubgroupSize); }

    const vksg::Shader& shader_;
    Words words_;
};

} // namespace

std::vector<std::uint32_t> assemble(const vksg::Shader& shader) { return Assembler{shader}.assemble(); }

} // namespace proof
