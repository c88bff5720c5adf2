add_executable(three-variables three_variables.cpp)
target_link_libraries(three-variables PRIVATE heatbath::heatbath)
heatbath_add_density(three-variables ThreeVariables three_variables.hpp)

# The standard deviations are 2, sqrt(1 / 3) and sqrt((1 + pi^2) / 3).
add_test(NAME Examples.ThreeVariables COMMAND three-variables)
set_tests_properties(Examples.ThreeVariables PROPERTIES PASS_REGULAR_EXPRESSION
  "t: mean (3.99|4.00)., sd (1.99|2.00).\nx: mean -?0.00., sd 0.5(7.|80)\ny: mean -?0.00., sd 1.(89|90).")
