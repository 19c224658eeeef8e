// The sum over a workgroup of 128 invocations, at any subgroup size.
shared float partials[128];

float workgroupSum(float value) {
    value = subgroupAdd(value);
    barrier();
    if (subgroupElect()) partials[gl_SubgroupID] = value;
    barrier();
    value = 0;
    for (uint i = 0; i < gl_NumSubgroups; ++i) value += partials[i];
    return value;
}
