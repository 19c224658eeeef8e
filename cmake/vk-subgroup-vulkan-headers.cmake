# Provides Vulkan::Headers, unless the application already has. Nothing here links the loader.
if(NOT TARGET Vulkan::Headers)
  find_package(VulkanHeaders CONFIG QUIET)
endif()
if(NOT TARGET Vulkan::Headers)
  find_package(Vulkan 1.3.239 REQUIRED)
endif()
