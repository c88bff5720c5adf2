# HEATBATH_SANITIZE puts the whole build under a sanitizer, for ./dev sanitize and ./dev fuzz.

# A float that does not fit an integer converts differently on a GPU, and a step past one array of
# a struct in shared memory is out of AddressSanitizer's sight. So both are checked too.
set(address_sanitizer -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
set(thread_sanitizer -fsanitize=thread)

if(HEATBATH_SANITIZE)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_compile_options(${${HEATBATH_SANITIZE}_sanitizer} -O1 -g1)
  add_link_options(${${HEATBATH_SANITIZE}_sanitizer})
endif()
