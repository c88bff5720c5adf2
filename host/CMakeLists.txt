# The static library. It needs no OpenCV; io/ and cli/ have lists of their own.

set(prior_path ${PROJECT_SOURCE_DIR}/data/default-prior.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${prior_path})
file(READ ${prior_path} prior_text)
file(CONFIGURE OUTPUT builtin_prior.inc CONTENT "R\"json(@prior_text@)json\"\n" @ONLY)

add_library(heatbath STATIC
  ${HEATBATH_BACKEND_OBJECTS}
  ${HEATBATH_FMT_SOURCES}
  chains/chain_field.cpp
  chains/chain_run.cpp
  chains/chain_share.cpp
  chains/code.cpp
  chains/draw_store.cpp
  chains/expression.cpp
  chains/mode.cpp
  chains/pilots.cpp
  chains/starts.cpp
  chains/summary.cpp
  chains/tails.cpp
  chains/target.cpp
  chains/together.cpp
  checkpoint/checkpoint.cpp
  checkpoint/pieces.cpp
  checkpoint/staged_file.cpp
  denoise/binary.cpp
  denoise/block_spectra.cpp
  denoise/buffers.cpp
  denoise/correlated_noise.cpp
  denoise/deference.cpp
  denoise/denoise.cpp
  denoise/dot_pattern.cpp
  denoise/flat_areas.cpp
  denoise/flip_survey.cpp
  denoise/impulses.cpp
  denoise/jpeg_grid.cpp
  denoise/labels.cpp
  denoise/lone_census.cpp
  denoise/lone_values.cpp
  denoise/lost_waves.cpp
  denoise/mosaic.cpp
  denoise/noise_floor.cpp
  denoise/noise_survey.cpp
  denoise/noisy_region.cpp
  denoise/photo.cpp
  denoise/photo_chains.cpp
  denoise/photo_parts.cpp
  denoise/photo_range.cpp
  denoise/photo_result.cpp
  denoise/photo_start.cpp
  denoise/photo_survey.cpp
  denoise/photons.cpp
  denoise/picture_kinds.cpp
  denoise/root_curve.cpp
  denoise/roughness.cpp
  denoise/salt_and_pepper.cpp
  denoise/scene_signs.cpp
  denoise/sheet.cpp
  denoise/thin_lines.cpp
  denoise/unsampled.cpp
  denoise/waves.cpp
  denoise/white_noise.cpp
  fit/conditional.cpp
  fit/curvature.cpp
  fit/exact_likelihood.cpp
  fit/family.cpp
  fit/fit.cpp
  fit/maximise.cpp
  fit/model_chains.cpp
  fit/model_file.cpp
  fit/persistent_chains.cpp
  fit/pseudo_likelihood.cpp
  fit/rows.cpp
  fit/sample_list.cpp
  fit/sample_table.cpp
  fit/term.cpp
  graph/cliques.cpp
  graph/colouring.cpp
  graph/edge_lists.cpp
  graph/factor_graph.cpp
  graph/neighbour_graph.cpp
  graph/scanner.cpp
  graph/uai.cpp
  infer/annealing.cpp
  infer/batching.cpp
  infer/block_program.cpp
  infer/bridges.cpp
  infer/chainwork.cpp
  infer/elimination.cpp
  infer/elimination_order.cpp
  infer/graph_field.cpp
  infer/importance.cpp
  infer/infer.cpp
  infer/ladder.cpp
  infer/marginals.cpp
  infer/normaliser.cpp
  infer/odometer.cpp
  infer/passes.cpp
  infer/path.cpp
  infer/problem.cpp
  infer/problem_graph.cpp
  infer/quadratic_rule.cpp
  infer/sample_store.cpp
  infer/seeds.cpp
  infer/sweep_design.cpp
  infer/table_rule.cpp
  infer/tallies.cpp
  infer/tempering.cpp
  infer/ties.cpp
  lattice/annealing.cpp
  lattice/ising.cpp
  lattice/lattice_facts.cpp
  lattice/lattice_run.cpp
  lattice/marginals.cpp
  lattice/measurements.cpp
  lattice/potts.cpp
  lattice/thermodynamics.cpp
  learn/clique_statistics.cpp
  learn/crops.cpp
  learn/prior_optimizer.cpp
  learn/train.cpp
  model/cluster_field.cpp
  model/dither.cpp
  model/ensemble.cpp
  model/host_array.cpp
  model/ising_bonds.cpp
  model/ising_field.cpp
  model/label_field.cpp
  model/label_model.cpp
  model/lattice_field.cpp
  model/lattice_fold.cpp
  model/lattice_layout.cpp
  model/lattice_shape.cpp
  model/lattice_share.cpp
  model/lattice_words.cpp
  model/narrowing.cpp
  model/photo_field.cpp
  model/picture.cpp
  model/prior_file.cpp
  model/prior_tables.cpp
  model/spin_field.cpp
  option_text.cpp
  sampler/backend_choice.cpp
  sampler/run.cpp
  stats/autocovariance.cpp
  stats/covariance.cpp
  stats/diagnostics.cpp
  stats/effective_size.cpp
  stats/fourier.cpp
  stats/heavy_tail.cpp
  stats/moments.cpp
  stats/normal_scores.cpp
  stats/rhat.cpp
  stats/series.cpp
  stats/series_recorder.cpp
  stats/sorted_draws.cpp
  version.cpp)
add_library(heatbath::heatbath ALIAS heatbath)
target_compile_features(heatbath PUBLIC cxx_std_20)
target_compile_definitions(heatbath PRIVATE HEATBATH_VERSION="${PROJECT_VERSION}")
target_include_directories(heatbath
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(heatbath PRIVATE
  heatbath_lanes_scalar $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> ${HEATBATH_BACKEND_LIBRARIES})

# LBFGS++ and Eigen are headers alone, so they serve a cross build too and add nothing to link.
find_path(LBFGSPP_INCLUDE_DIR LBFGS.h REQUIRED)
find_path(EIGEN_INCLUDE_DIR Eigen/Core PATH_SUFFIXES eigen3 REQUIRED)
set_source_files_properties(fit/maximise.cpp PROPERTIES
  COMPILE_OPTIONS "-idirafter${LBFGSPP_INCLUDE_DIR};-isystem${EIGEN_INCLUDE_DIR}")

# Their loops over samples are vectorised only at this level.
set_source_files_properties(fit/conditional.cpp fit/family.cpp PROPERTIES COMPILE_OPTIONS -O3)

foreach(model IN ITEMS Classic Program)
  heatbath_add_density(heatbath heatbath::${model} ${PROJECT_SOURCE_DIR}/kernels/jobs/targets.hpp)
endforeach()
