#pragma once

#include <cstdint>

/// The SPIR-V enumerants that the library needs, named as in Khronos's spirv.h less its "Spv" prefix.
namespace vksg::detail::inline spv {

inline constexpr std::uint32_t MagicNumber = 0x07230203;

// clang-format off
enum : std::uint16_t {
    OpUndef = 1, OpSourceContinued = 2, OpName = 5, OpString = 7, OpLine = 8, OpExtension = 10, OpExtInstImport = 11,
    OpExtInst = 12, OpMemoryModel = 14, OpEntryPoint = 15, OpExecutionMode = 16, OpCapability = 17, OpTypeVoid = 19,
    OpTypeBool = 20, OpTypeInt = 21, OpTypeFloat = 22, OpTypeVector = 23, OpTypeMatrix = 24, OpTypeImage = 25,
    OpTypeSampledImage = 27, OpTypeArray = 28, OpTypeRuntimeArray = 29, OpTypeStruct = 30, OpTypePointer = 32,
    OpTypeFunction = 33, OpTypeForwardPointer = 39, OpConstantTrue = 41, OpConstantFalse = 42, OpConstant = 43,
    OpConstantComposite = 44, OpConstantNull = 46, OpSpecConstantTrue = 48, OpSpecConstantFalse = 49,
    OpSpecConstant = 50, OpSpecConstantComposite = 51, OpSpecConstantOp = 52, OpFunction = 54, OpFunctionParameter = 55,
    OpFunctionEnd = 56, OpFunctionCall = 57, OpVariable = 59, OpImageTexelPointer = 60, OpLoad = 61, OpStore = 62,
    OpCopyMemory = 63, OpAccessChain = 65, OpPtrAccessChain = 67, OpArrayLength = 68, OpInBoundsPtrAccessChain = 70,
    OpDecorate = 71, OpMemberDecorate = 72, OpDecorationGroup = 73, OpGroupDecorate = 74, OpVectorExtractDynamic = 77,
    OpVectorShuffle = 79, OpCompositeConstruct = 80, OpCompositeExtract = 81, OpCompositeInsert = 82, OpCopyObject = 83,
    OpImageRead = 98, OpImageWrite = 99, OpUConvert = 113, OpSConvert = 114, OpBitcast = 124, OpSNegate = 126,
    OpIAdd = 128, OpFAdd = 129, OpISub = 130, OpIMul = 132, OpFMul = 133, OpUDiv = 134, OpSDiv = 135, OpUMod = 137,
    OpSRem = 138, OpSMod = 139, OpLogicalEqual = 164, OpLogicalNotEqual = 165, OpLogicalOr = 166, OpLogicalAnd = 167,
    OpLogicalNot = 168, OpSelect = 169, OpIEqual = 170, OpINotEqual = 171, OpUGreaterThan = 172, OpSGreaterThan = 173,
    OpUGreaterThanEqual = 174, OpSGreaterThanEqual = 175, OpULessThan = 176, OpSLessThan = 177, OpULessThanEqual = 178,
    OpSLessThanEqual = 179, OpFOrdEqual = 180, OpShiftRightLogical = 194, OpShiftRightArithmetic = 195,
    OpShiftLeftLogical = 196, OpBitwiseOr = 197, OpBitwiseXor = 198, OpBitwiseAnd = 199, OpNot = 200, OpBitCount = 205,
    OpControlBarrier = 224, OpMemoryBarrier = 225, OpAtomicLoad = 227, OpAtomicStore = 228,
    OpAtomicCompareExchange = 230, OpAtomicIAdd = 234, OpAtomicISub = 235, OpAtomicXor = 242, OpPhi = 245,
    OpLoopMerge = 246, OpSelectionMerge = 247, OpLabel = 248, OpBranch = 249, OpBranchConditional = 250, OpSwitch = 251,
    OpReturn = 253, OpReturnValue = 254, OpUnreachable = 255, OpNoLine = 317, OpImageSparseRead = 320,
    OpModuleProcessed = 330, OpExecutionModeId = 331, OpDecorateId = 332, OpGroupNonUniformElect = 333,
    OpGroupNonUniformAll = 334, OpGroupNonUniformAny = 335, OpGroupNonUniformAllEqual = 336,
    OpGroupNonUniformBroadcast = 337, OpGroupNonUniformBroadcastFirst = 338, OpGroupNonUniformBallot = 339,
    OpGroupNonUniformInverseBallot = 340, OpGroupNonUniformBallotBitExtract = 341,
    OpGroupNonUniformBallotBitCount = 342, OpGroupNonUniformBallotFindMSB = 344, OpGroupNonUniformShuffle = 345,
    OpGroupNonUniformShuffleXor = 346, OpGroupNonUniformShuffleUp = 347, OpGroupNonUniformShuffleDown = 348,
    OpGroupNonUniformIAdd = 349, OpGroupNonUniformBitwiseOr = 360, OpGroupNonUniformLogicalAnd = 362,
    OpGroupNonUniformLogicalOr = 363, OpGroupNonUniformLogicalXor = 364, OpGroupNonUniformQuadBroadcast = 365,
    OpGroupNonUniformQuadSwap = 366, OpCopyLogical = 400, OpTypeUntypedPointerKHR = 4417, OpUntypedVariableKHR = 4418,
    OpUntypedAccessChainKHR = 4419, OpSubgroupBallotKHR = 4421, OpSubgroupFirstInvocationKHR = 4422,
    OpUntypedInBoundsPtrAccessChainKHR = 4424, OpSubgroupAllKHR = 4428, OpSubgroupAnyKHR = 4429,
    OpSubgroupAllEqualKHR = 4430, OpGroupNonUniformRotateKHR = 4431, OpSubgroupReadInvocationKHR = 4432,
    OpExtInstWithForwardRefsKHR = 4433, OpTraceRayKHR = 4445, OpExecuteCallableKHR = 4446,
    OpTypeCooperativeMatrixKHR = 4456, OpCooperativeMatrixLengthKHR = 4460, OpConstantCompositeReplicateEXT = 4461,
    OpSpecConstantCompositeReplicateEXT = 4462, OpRayQueryProceedKHR = 4477, OpRayQueryGetIntersectionTypeKHR = 4479,
    OpReadClockKHR = 5056, OpGroupNonUniformQuadAllKHR = 5110, OpGroupNonUniformQuadAnyKHR = 5111,
    OpReorderThreadWithHitObjectNV = 5279, OpReorderThreadWithHintNV = 5280, OpTypeVectorIdEXT = 5288,
    OpGroupNonUniformPartitionNV = 5296, OpHitObjectReorderExecuteShaderEXT = 5310,
    OpHitObjectTraceMotionReorderExecuteEXT = 5312, OpReorderThreadWithHintEXT = 5314,
    OpHitObjectTraceRayMotionEXT = 5317, OpReportIntersectionKHR = 5334, OpTraceRayMotionNV = 5339,
    OpTypeAccelerationStructureKHR = 5341, OpTypeCooperativeMatrixNV = 5358, OpCooperativeMatrixLengthNV = 5362,
    OpAtomicFMinEXT = 5614, OpAtomicFMaxEXT = 5615, OpDecorateString = 5632, OpMemberDecorateString = 5633,
    OpAtomicFAddEXT = 6035, OpControlBarrierArriveINTEL = 6142, OpControlBarrierWaitINTEL = 6143,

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

    ExecutionModelVertex = 0, ExecutionModelTessellationControl = 1, ExecutionModelTessellationEvaluation = 2,
    ExecutionModelGeometry = 3, ExecutionModelFragment = 4, ExecutionModelGLCompute = 5, ExecutionModelTaskNV = 5267,
    ExecutionModelMeshNV = 5268, ExecutionModelRayGenerationKHR = 5313, ExecutionModelIntersectionKHR = 5314,
    ExecutionModelAnyHitKHR = 5315, ExecutionModelClosestHitKHR = 5316, ExecutionModelMissKHR = 5317,
    ExecutionModelCallableKHR = 5318, ExecutionModelTaskEXT = 5364, ExecutionModelMeshEXT = 5365,
    ExecutionModeLocalSize = 17, ExecutionModeLocalSizeId = 38, ExecutionModeSubgroupUniformControlFlowKHR = 4421,
    ExecutionModeTileShadingRateQCOM = 4490, ExecutionModeDerivativeGroupQuadsNV = 5289,
    ExecutionModeDerivativeGroupLinearNV = 5290, ExecutionModeMaximallyReconvergesKHR = 6023, MemoryModelVulkan = 3,

    StorageClassUniformConstant = 0, StorageClassInput = 1, StorageClassUniform = 2, StorageClassWorkgroup = 4,
    StorageClassPrivate = 6, StorageClassFunction = 7, StorageClassStorageBuffer = 12,
    StorageClassPhysicalStorageBuffer = 5349,

    DecorationSpecId = 1, DecorationBlock = 2, DecorationArrayStride = 6, DecorationBuiltIn = 11,
    DecorationAliased = 20, DecorationVolatile = 21, DecorationCoherent = 23, DecorationUniform = 26,
    DecorationUniformId = 27, DecorationOffset = 35, DecorationNonUniform = 5300, DecorationAliasedPointer = 5356,

    BuiltInNumWorkgroups = 24, BuiltInWorkgroupSize = 25, BuiltInWorkgroupId = 26, BuiltInLocalInvocationId = 27,
    BuiltInGlobalInvocationId = 28, BuiltInLocalInvocationIndex = 29, BuiltInSubgroupSize = 36,
    BuiltInNumSubgroups = 38, BuiltInSubgroupId = 40, BuiltInSubgroupLocalInvocationId = 41, BuiltInWarpIDARM = 4163,
    BuiltInSubgroupEqMask = 4416, BuiltInSubgroupGeMask = 4417, BuiltInSubgroupGtMask = 4418,
    BuiltInSubgroupLeMask = 4419, BuiltInSubgroupLtMask = 4420, BuiltInWarpIDNV = 5376,

    ScopeWorkgroup = 2, ScopeSubgroup = 3, GroupOperationReduce = 0, GroupOperationInclusiveScan = 1,
    GroupOperationExclusiveScan = 2, GroupOperationClusteredReduce = 3, GroupOperationPartitionedReduceNV = 6,
};
// clang-format on

} // namespace vksg::detail::inline spv
