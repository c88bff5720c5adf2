#include "cli/denoise_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/denoise_findings.hpp"
#include "cli/noise_plots.hpp"

namespace heatbath::cli {
namespace {

constexpr std::size_t kMostShown = 12;
constexpr int kWholeSide = 640;
constexpr int kDetailSide = 320;

}  // namespace

Picture for_display(Picture picture, float black, float white) {
  for (float& value : picture.values) {
    value = std::isfinite(value) && white > black ? (value - black) / (white - black) * 255 : 0;
  }
  picture.depth = Depth::uint8;
  return picture;
}

float brightest(const Picture& picture) {
  const float greatest = finite_range(picture.values).second;
  return greatest > 0 ? greatest : 1;
}

DenoisePage::DenoisePage(const std::filesystem::path& input)
    : title_("Denoising " + input.string()) {}

void DenoisePage::add(const std::string& name, const Image& input, const Denoised& result) {
  const bool is_shown = rows_.size() <= kMostShown;
  rows_.push_back({name, model_of(result), noise_of(result), sampling_of(result)});
  if (result.noise.size() > 1) {
    for (const ChannelNoise& noise : result.noise) rows_.back()[2] += "; " + noise_of(noise);
  }
  if (!is_shown) return;
  add_pictures(name, input, result, shrink, kWholeSide);
  // Shrinking a picture averages its noise away.
  if (std::max(input.picture.width, input.picture.height) > kWholeSide) {
    add_pictures(name + ": the middle, pixel for pixel", input, result, middle_of, kDetailSide);
  }
  if (result.model == DenoiseModel::photo) {
    sections_.push_back({name + ": the noise", {}, noise_plots(input.picture, result)});
  }
}

void DenoisePage::add_pictures(std::string heading, const Image& input, const Denoised& result,
                               Picture (*reduce)(const Picture&, int), int longest_side) {
  const Picture after = reduce(result.mean, longest_side);
  const bool stretched = after.depth != Depth::uint8;
  const auto range = stretched ? finite_range(after.values) : std::pair{0.0F, 255.0F};
  const auto figure = [&](const Picture& picture, const std::string& name) -> Figure {
    const Image image{.picture = for_display(picture, range.first, range.second),
                      .metadata = {.colour_profile = input.metadata.colour_profile}};
    return {encode_image("figure.png", image).bytes,
            stretched ? fmt::format("{}, from {:.4g} to {:.4g}", name, range.first, range.second)
                      : name};
  };
  const Picture uncertainty = reduce(result.uncertainty, longest_side);
  const float white = brightest(uncertainty);
  const Figure spread{encode_image("figure.png", {for_display(uncertainty, 0, white)}).bytes,
                      fmt::format("Uncertainty: {} 0 to {:.3g}",
                                  result.model == DenoiseModel::photo ? "s.d." : "chance", white)};
  sections_.push_back(
      {std::move(heading),
       {figure(reduce(input.picture, longest_side), "Before"), figure(after, "After"), spread}});
}

Page DenoisePage::page() const {
  Page page(title_);
  for (const std::string& failure : failures_) page.warning(failure);
  page.table(rows_);
  if (rows_.size() - 1 > kMostShown) {
    page.paragraph(fmt::format("The first {} pictures follow.", kMostShown));
  }
  for (const auto& [heading, figures, plots] : sections_) {
    page.heading(heading);
    for (const auto& [png, caption] : figures) page.picture(png, caption);
    for (const Plot& plot : plots) page.plot(plot);
  }
  return page;
}

}  // namespace heatbath::cli
