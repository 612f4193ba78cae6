# pip runs this, through scikit-build-core. The C++ builds never do.
cmake_minimum_required(VERSION 3.21)
project(discern_python LANGUAGES CXX)

option(DISCERN_NATIVE "Use every instruction of this machine, so that the wheel may not run on others" OFF)
set(DISCERN_LIBRARY ../.. CACHE STRING "The library's folder, from this one")
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
add_subdirectory(${DISCERN_LIBRARY} library)

include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=native DISCERN_HAS_NATIVE)
if(DISCERN_NATIVE AND DISCERN_HAS_NATIVE)
  target_compile_options(discern_precompiled PUBLIC -march=native)
endif()

# The linker may take an inline function of the library from either file, so neither is built for size.
nanobind_add_module(_core NOMINSIZE core.cpp)
target_link_libraries(_core PRIVATE discern::precompiled)

# Both stubs are written from the module itself, so they cannot fall behind it.
nanobind_add_stub(core_stub MODULE _core OUTPUT _core.pyi PYTHON_PATH $<TARGET_FILE_DIR:_core> DEPENDS _core)
add_custom_command(OUTPUT _methods.pyi DEPENDS _core write_stub.py src/discern/_options.py
  COMMAND "${CMAKE_COMMAND}" -E env "PYTHONPATH=$<TARGET_FILE_DIR:_core>"
          "${Python_EXECUTABLE}" -B "${PROJECT_SOURCE_DIR}/write_stub.py" _methods.pyi)
add_custom_target(methods_stub ALL DEPENDS _methods.pyi)

install(TARGETS _core LIBRARY DESTINATION discern)
install(FILES "${PROJECT_BINARY_DIR}/_core.pyi" "${PROJECT_BINARY_DIR}/_methods.pyi" DESTINATION discern)
install(FILES ${DISCERN_LIBRARY}/LICENSE DESTINATION discern)
