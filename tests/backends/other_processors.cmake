# Runs the comparison cases on processors that QEMU emulates, where the tools are installed.

function(add_digest_test processor instruction_set)
  add_test(NAME SameBytesUnderQemu.${processor}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/same_digests.sh ${instruction_set}
            $<TARGET_FILE:print-digests> ${ARGN})
  # The cost has ctest start these first, since they take longest.
  set_tests_properties(SameBytesUnderQemu.${processor} PROPERTIES TIMEOUT 600 COST 100)
endfunction()

find_program(QEMU_X86_64 qemu-x86_64)
if(QEMU_X86_64)
  add_digest_test(Nehalem scalar ${QEMU_X86_64} -cpu Nehalem $<TARGET_FILE:print-digests>)
  add_digest_test(Haswell avx2 ${QEMU_X86_64} -cpu Haswell $<TARGET_FILE:print-digests>)
else()
  message(STATUS "heatbath: no qemu-x86_64; older x86 processors will not be tested")
endif()

find_program(QEMU_AARCH64 qemu-aarch64)
find_program(AARCH64_CXX aarch64-linux-gnu-g++)
if(QEMU_AARCH64 AND AARCH64_CXX)
  include(ExternalProject)
  # Only the headers of these packages are used, so this machine's serve.
  ExternalProject_Add(aarch64
    SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/aarch64
    BINARY_DIR ${PROJECT_BINARY_DIR}/aarch64
    CMAKE_ARGS --toolchain ${PROJECT_SOURCE_DIR}/cmake/aarch64-linux-gnu.cmake
               -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE=-O1
               -DHEATBATH_WERROR=${HEATBATH_WERROR}
               -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
               -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DBoost_DIR=${Boost_DIR}
               -Dboost_headers_DIR=${boost_headers_DIR} -Dfmt_DIR=${fmt_DIR}
               -Dnlohmann_json_DIR=${nlohmann_json_DIR}
    STEP_TARGETS configure
    BUILD_ALWAYS ON
    INSTALL_COMMAND "")
  add_digest_test(Aarch64 neon ${QEMU_AARCH64} -L /usr/aarch64-linux-gnu
    ${PROJECT_BINARY_DIR}/aarch64/cases/print-digests)
else()
  message(STATUS "heatbath: no qemu-aarch64 or aarch64-linux-gnu-g++; NEON will not be tested")
endif()
