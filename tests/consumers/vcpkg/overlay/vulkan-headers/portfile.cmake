# The registry's port downloads the headers. This one leaves it to the system's.
set(VCPKG_POLICY_EMPTY_PACKAGE enabled)
