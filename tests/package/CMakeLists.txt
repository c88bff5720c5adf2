# The library as its users get it: from the packages, unpacked where it was never meant to be.

set(work ${CMAKE_CURRENT_BINARY_DIR}/work)
set(prefix ${work}/prefix)

# package_test(<name> <the fixture that it needs> <a pattern for its output> <command>...)
function(package_test name fixture output)
  add_test(NAME Package.${name} COMMAND ${ARGN})
  set_tests_properties(Package.${name} PROPERTIES FIXTURES_SETUP ${name}
    FIXTURES_REQUIRED "${fixture}" PASS_REGULAR_EXPRESSION "${output}" TIMEOUT 600)
endfunction()

package_test(Unpacks "" "heatbath ${PROJECT_VERSION}\n$"
  ${CMAKE_CURRENT_SOURCE_DIR}/unpack.sh ${PROJECT_BINARY_DIR} ${work})

package_test(DocsRunWithPlainCompiler Unpacks "\nall ran\n$"
  ${CMAKE_CURRENT_SOURCE_DIR}/run_docs.sh ${CMAKE_CXX_COMPILER} ${work})

package_test(ExamplesBuild Unpacks ""
  ${CMAKE_CTEST_COMMAND} --build-and-test ${prefix}/${CMAKE_INSTALL_DOCDIR}/examples ${work}/examples
  --build-generator ${CMAKE_GENERATOR} --build-noclean
  --build-options -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER})
set_tests_properties(Package.Unpacks Package.ExamplesBuild PROPERTIES COST 100)

package_test(DenoiseBuffer ExamplesBuild "^noise 1[45]..; a pixel of [0-9]+ became 1(5[6-9]|6[0-3]) "
  ${work}/examples/denoise_buffer)

package_test(DenoiseFile ExamplesBuild "^noise 2[3-6]..\n$"
  ${work}/examples/denoise_file ${PROJECT_SOURCE_DIR}/data/noisy/camera.png ${work}/clean.png)

# Onsager's energies are -0.7045 and -1.9091.
package_test(SampleLattice ExamplesBuild "beta 0.3: energy -0.70[2-6].*beta 0.6: energy -1.9(0[7-9]|1[01])"
  ${work}/examples/sample_lattice)

package_test(FactorGraph ExamplesBuild "= 0.3577\n$" ${work}/examples/factor_graph)

# The standard deviations are 2, sqrt(1 / 3) and sqrt((1 + pi^2) / 3).
package_test(OwnDensity ExamplesBuild
  "t: mean (3.99|4.00)., sd (1.99|2.00).\nx: mean -?0.00., sd 0.5(7.|80)\ny: mean -?0.00., sd 1.(89|90).\nenergy -0.70[3-6]"
  ${work}/examples/own_density)

# The Arm build in tests/backends compiles and runs the library as a subdirectory.
package_test(FetchContentAddsOnlyTheLibrary "" ""
  ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_SOURCE_DIR}/fetched -B ${CMAKE_CURRENT_BINARY_DIR}/fetched
  -G ${CMAKE_GENERATOR} -DHEATBATH_CUDA=OFF)

package_test(BuildsWithoutMpi "" ""
  ${CMAKE_CURRENT_SOURCE_DIR}/without_mpi.sh ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/without_mpi)
