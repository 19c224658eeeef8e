#pragma once

#include <cstdint>

/// The SPIR-V enumerants that the reader needs, named as in Khronos's spirv.h less its "Spv" prefix.
namespace vksg::detail::inline spv {

inline constexpr std::uint32_t MagicNumber = 0x07230203;

// clang-format off
enum Op : std::uint16_t {
    OpUndef = 1, OpExtension = 10, OpExtInst = 12, OpEntryPoint = 15, OpExecutionMode = 16, OpCapability = 17,
    OpTypeBool = 20, OpTypeInt = 21, OpTypeFloat = 22, OpTypeVector = 23, OpTypeMatrix = 24, OpTypeArray = 28,
    OpTypeStruct = 30, OpTypePointer = 32, OpConstantTrue = 41, OpConstantFalse = 42, OpConstant = 43,
    OpConstantComposite = 44, OpConstantNull = 46, OpSpecConstantTrue = 48, OpSpecConstantFalse = 49,
    OpSpecConstant = 50, OpSpecConstantComposite = 51, OpSpecConstantOp = 52, OpFunction = 54, OpFunctionEnd = 56,
    OpFunctionCall = 57, OpVariable = 59, OpLoad = 61, OpStore = 62, OpCopyMemory = 63, OpInBoundsPtrAccessChain = 70,
    OpDecorate = 71, OpMemberDecorate = 72, OpGroupDecorate = 74, OpVectorShuffle = 79, OpCompositeExtract = 81,
    OpCompositeInsert = 82, OpCopyObject = 83, OpUConvert = 113, OpSConvert = 114, OpBitcast = 124, OpSNegate = 126,
    OpIAdd = 128, OpISub = 130, OpIMul = 132, OpUDiv = 134, OpSDiv = 135, OpUMod = 137, OpSRem = 138, OpSMod = 139,
    OpLogicalEqual = 164, OpLogicalNotEqual = 165, OpLogicalOr = 166, OpLogicalAnd = 167, OpLogicalNot = 168,
    OpSelect = 169, OpIEqual = 170, OpINotEqual = 171, OpUGreaterThan = 172, OpSGreaterThan = 173,
    OpUGreaterThanEqual = 174, OpSGreaterThanEqual = 175, OpULessThan = 176, OpSLessThan = 177, OpULessThanEqual = 178,
    OpSLessThanEqual = 179, OpShiftRightLogical = 194, OpShiftRightArithmetic = 195, OpShiftLeftLogical = 196,
    OpBitwiseOr = 197, OpBitwiseXor = 198, OpBitwiseAnd = 199, OpNot = 200, OpControlBarrier = 224,
    OpMemoryBarrier = 225, OpAtomicLoad = 227, OpAtomicStore = 228, OpAtomicXor = 242, OpPhi = 245, OpLabel = 248,
    OpBranch = 249, OpBranchConditional = 250, OpSwitch = 251, OpExecutionModeId = 331, OpGroupNonUniformElect = 333,
    OpGroupNonUniformAllEqual = 336, OpGroupNonUniformBroadcast = 337, OpGroupNonUniformBallotFindMSB = 344,
    OpGroupNonUniformShuffleXor = 346, OpGroupNonUniformShuffleDown = 348, OpGroupNonUniformLogicalXor = 364,
    OpGroupNonUniformQuadBroadcast = 365, OpGroupNonUniformQuadSwap = 366, OpTypeUntypedPointerKHR = 4417,
    OpUntypedVariableKHR = 4418, OpUntypedAccessChainKHR = 4419, OpUntypedInBoundsPtrAccessChainKHR = 4424,
    OpGroupNonUniformRotateKHR = 4431, OpTraceRayKHR = 4445, OpExecuteCallableKHR = 4446,
    OpTypeCooperativeMatrixKHR = 4456, OpCooperativeMatrixLengthKHR = 4460, OpConstantCompositeReplicateEXT = 4461,
    OpSpecConstantCompositeReplicateEXT = 4462, OpReadClockKHR = 5056, OpGroupNonUniformQuadAllKHR = 5110,
    OpGroupNonUniformQuadAnyKHR = 5111, OpReorderThreadWithHitObjectNV = 5279, OpReorderThreadWithHintNV = 5280,
    OpTypeVectorIdEXT = 5288, OpGroupNonUniformPartitionNV = 5296, OpHitObjectReorderExecuteShaderEXT = 5310,
    OpHitObjectTraceReorderExecuteEXT = 5311, OpHitObjectTraceMotionReorderExecuteEXT = 5312,
    OpReorderThreadWithHintEXT = 5314, OpReorderThreadWithHitObjectEXT = 5315, OpHitObjectTraceRayEXT = 5316,
    OpHitObjectTraceRayMotionEXT = 5317, OpReportIntersectionKHR = 5334, OpTraceRayMotionNV = 5339,
    OpCooperativeMatrixLengthNV = 5362, OpAtomicFMinEXT = 5614, OpAtomicFMaxEXT = 5615, OpAtomicFAddEXT = 6035,
    OpControlBarrierArriveINTEL = 6142, OpControlBarrierWaitINTEL = 6143,
};

enum Capability : std::uint16_t {
    CapabilityGroups = 18, CapabilityGroupNonUniform = 61, CapabilityGroupNonUniformQuad = 68,
    CapabilityCoreBuiltinsARM = 4165, CapabilityFloat8CooperativeMatrixEXT = 4213, CapabilitySubgroupBallotKHR = 4423,
    CapabilitySubgroupVoteKHR = 4431, CapabilityCooperativeMatrixConversionQCOM = 4496, CapabilityQuadControlKHR = 5087,
    CapabilityBFloat16CooperativeMatrixKHR = 5118, CapabilityComputeDerivativeGroupQuadsKHR = 5288,
    CapabilityGroupNonUniformPartitionedNV = 5297, CapabilityComputeDerivativeGroupLinearKHR = 5350,
    CapabilityCooperativeMatrixNV = 5357, CapabilityShaderSMBuiltinsNV = 5373,
    CapabilityShaderInvocationReorderNV = 5383, CapabilityShaderInvocationReorderEXT = 5388,
    CapabilityCooperativeMatrixConversionsEXT = 5429, CapabilityCooperativeMatrixReductionsNV = 5430,
    CapabilityCooperativeMatrixConversionsNV = 5431, CapabilityCooperativeMatrixPerElementOperationsNV = 5432,
    CapabilityCooperativeMatrixTensorAddressingNV = 5433, CapabilityCooperativeMatrixBlockLoadsNV = 5434,
    CapabilityCooperativeMatrixGetCoordinateEXT = 5438, CapabilityTensorAddressingNV = 5439,
    CapabilityCooperativeMatrixDecodeVectorNV = 5447, CapabilityCooperativeMatrixKHR = 6022,
    CapabilityGroupNonUniformRotateKHR = 6026,
};

enum ExecutionModel : std::uint16_t {
    ExecutionModelVertex = 0, ExecutionModelTessellationControl = 1, ExecutionModelTessellationEvaluation = 2,
    ExecutionModelGeometry = 3, ExecutionModelFragment = 4, ExecutionModelGLCompute = 5, ExecutionModelTaskNV = 5267,
    ExecutionModelMeshNV = 5268, ExecutionModelRayGenerationKHR = 5313, ExecutionModelIntersectionKHR = 5314,
    ExecutionModelAnyHitKHR = 5315, ExecutionModelClosestHitKHR = 5316, ExecutionModelMissKHR = 5317,
    ExecutionModelCallableKHR = 5318, ExecutionModelTaskEXT = 5364, ExecutionModelMeshEXT = 5365,
};

enum ExecutionMode : std::uint16_t {
    ExecutionModeLocalSize = 17, ExecutionModeLocalSizeId = 38, ExecutionModeSubgroupUniformControlFlowKHR = 4421,
    ExecutionModeTileShadingRateQCOM = 4490, ExecutionModeDerivativeGroupQuadsNV = 5289,
    ExecutionModeDerivativeGroupLinearNV = 5290, ExecutionModeMaximallyReconvergesKHR = 6023,
};

enum StorageClass : std::uint16_t { StorageClassWorkgroup = 4, StorageClassPrivate = 6, StorageClassFunction = 7 };

enum Decoration : std::uint16_t {
    DecorationSpecId = 1, DecorationBlock = 2, DecorationArrayStride = 6, DecorationBuiltIn = 11, DecorationOffset = 35,
};

enum BuiltIn : std::uint16_t {
    BuiltInWorkgroupSize = 25, BuiltInSubgroupSize = 36, BuiltInSubgroupLocalInvocationId = 41, BuiltInWarpIDARM = 4163,
    BuiltInSubgroupEqMask = 4416, BuiltInSubgroupLtMask = 4420, BuiltInWarpIDNV = 5376,
};

enum Scope : std::uint16_t { ScopeWorkgroup = 2, ScopeSubgroup = 3 };

enum GroupOperation : std::uint16_t { GroupOperationClusteredReduce = 3, GroupOperationPartitionedReduceNV = 6 };
// clang-format on

} // namespace vksg::detail::inline spv
