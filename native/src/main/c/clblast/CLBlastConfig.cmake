# The target that find_package(CLBlast) gives. As CLBlast's own does, it brings OpenCL with it.
include(CMakeFindDependencyMacro)
find_dependency(OpenCL)

if(NOT TARGET clblast)
  add_library(clblast SHARED IMPORTED)
  set_target_properties(clblast PROPERTIES
    IMPORTED_LOCATION "${CMAKE_CURRENT_LIST_DIR}/libclblast.so.1"
    IMPORTED_SONAME libclblast.so.1
    INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_LIST_DIR}"
    INTERFACE_LINK_LIBRARIES OpenCL::OpenCL)
endif()
