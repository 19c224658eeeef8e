vk_subgroup_part(devices description.cpp device.cpp device_file.cpp fleet.cpp json_facts.cpp json_profiles.cpp
  local_devices.cpp)
# The Vulkan loader is opened at run time, and only for the local devices, so it is not linked.
target_link_libraries(vk-subgroup-devices PUBLIC vk-subgroup-report PRIVATE ${CMAKE_DL_LIBS})
