#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
// needs: compute cooperativeMatrix subgroup-matrix

layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Data { float data[]; };

void main() {
    coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> matrix;
    coopMatLoad(matrix, data, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(matrix, data, 256, 16, gl_CooperativeMatrixLayoutRowMajor);
}
