#include "host/denoise/photo_start.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/denoise/sheet.hpp"
#include "host/model/opponents.hpp"

namespace heatbath {
namespace {

constexpr int kMargin = PhotoPart::kMargin;
using Place = PhotoPart::Place;

class Starter {
 public:
  Starter(const PhotoView& view, const PhotoSurvey& survey, const PhotoPart& part, int chains)
      : view_(view), survey_(survey), part_(part), grid_(part.grid(chains, view.channels())) {
    for (int channel = 0; channel < grid_.channels; ++channel) {
      Sheet& sheet = filled_.emplace_back(part.columns(), part.rows());
      part.for_each_pixel([&](const Place& place) {
        sheet.at(place.column, place.row) =
            view.is_suspect(place.x, place.y, channel) ? NAN : datum(place, channel);
      });
      sheet.fill_gaps(survey.to_field(
          static_cast<float>(std::midpoint(survey.range.usual.black, survey.range.usual.white))));
      blurred_.push_back(sheet.blurred());
    }
  }

  [[nodiscard]] PhotoStart start() const {
    PhotoStart start(grid_);
    set_margin(start);
    if (survey_.model.bands > 1) set_bands(start);
    const Sheet texture = texture_of(start);
    part_.for_each_pixel(
        [&](const Place& place) { set_pixel(start, place, texture.at(place.column, place.row)); });
    for (int plane = 0; plane < grid_.planes(); ++plane) {
      start.noise[plane] = survey_.noise[plane / grid_.chains];
    }
    copy_first_chain(start.pixels);
    copy_first_chain(start.data);
    copy_first_chain(start.tags);
    return start;
  }

 private:
  [[nodiscard]] float datum(const Place& place, int channel) const {
    const float value = view_.at(place.x, place.y, channel);
    return std::isnan(value) ? value : survey_.to_field(survey_.range.within_reach(value));
  }

  void set_colour(PhotoStart& start, int column, int row, const Colour& colour) const {
    for (int k = 0; k < grid_.channels; ++k) {
      start.pixels[grid_.index(grid_.plane(0, k), row + kMargin, column + kMargin)] =
          grid_.channels == 1 ? colour[0] : mixed(kToOpponents[k], colour);
    }
  }

  /// The frame keeps whatever noise it starts with, so the further out a pixel is, the longer the
  /// stretch of the edge that it is the mean of.
  void set_margin(PhotoStart& start) const {
    for (int row = -kMargin; row < part_.rows() + kMargin; ++row) {
      const int y = std::clamp(row, 0, part_.rows() - 1);
      for (int column = -kMargin; column < part_.columns() + kMargin; ++column) {
        if (column == 0 && row == y) column = part_.columns();
        const int x = std::clamp(column, 0, part_.columns() - 1);
        Colour colour{};
        for (int c = 0; c < grid_.channels; ++c) {
          colour[c] = filled_[c].mean_round(x, y, 1 + std::abs(row - y), 1 + std::abs(column - x));
        }
        set_colour(start, column, row, colour);
      }
    }
  }

  /// Of a datum's noise, less the prior's grain. Its band must have been set.
  [[nodiscard]] float sigma_at(const PhotoStart& start, const Place& place, int channel) const {
    const PlaneNoise& plane = survey_.noise[channel];
    const std::uint32_t band = start.tags[place.in(grid_, grid_.plane(0, channel))];
    return static_cast<float>(plane.sigmas[band].value /
                              (1 - plane.correlation.value * plane.correlation.value));
  }

  /// Luma's detail that the blur takes away, shrunk as by a Wiener filter: none of it where the
  /// noise alone would have as much energy.
  [[nodiscard]] Sheet texture_of(const PhotoStart& start) const {
    constexpr int kBlurs = 6;
    constexpr float kMarginOfNoise = 1.15F;
    const auto share = 1 / static_cast<float>(grid_.channels);
    Sheet detail(part_.columns(), part_.rows());
    Sheet energy = detail;
    for (std::size_t i = 0; i < detail.values.size(); ++i) {
      for (int c = 0; c < grid_.channels; ++c) {
        detail.values[i] += share * (filled_[c].values[i] - blurred_[c].values[i]);
      }
      energy.values[i] = detail.values[i] * detail.values[i];
    }
    for (int pass = 0; pass < kBlurs; ++pass) energy = energy.blurred();
    part_.for_each_pixel([&](const Place& place) {
      const auto variance = [&](int c) {
        const float sigma = sigma_at(start, place, c);
        return sigma * sigma;
      };
      float noise = variance(0);
      if (grid_.channels > 1 && !survey_.model.is_correlated) {
        noise = share * share * (noise + variance(1) + variance(2));
      }
      const float excess = energy.at(place.column, place.row) / (kMarginOfNoise * noise);
      detail.at(place.column, place.row) *= excess > 1 ? 1 - 1 / excess : 0;
    });
    return detail;
  }

  /// A chain is slow both to give up noise that it starts with and to find texture that it starts
  /// without. No pixel starts more than 3 sigma from its datum, or sharp print would pass for
  /// noise.
  void set_pixel(PhotoStart& start, const Place& place, float texture) const {
    const bool is_held = view_.is_held(place.x, place.y) || view_.is_outside(place.x, place.y);
    Colour colour{};
    Colour data{};
    for (int c = 0; c < grid_.channels; ++c) {
      const float sigma =
          std::max(static_cast<float>(survey_.typical_sigma), sigma_at(start, place, c));
      const float leash = is_held ? 0 : 3 * sigma;
      const float own = filled_[c].at(place.column, place.row);
      colour[c] =
          std::clamp(blurred_[c].at(place.column, place.row) + texture, own - leash, own + leash);
      data[c] = datum(place, c);
      if (!view_.is_suspect(place.x, place.y, c)) continue;
      if (survey_.model.has_impulses()) {
        start.tags[place.in(grid_, grid_.plane(0, c))] += NoiseModel::kImpulse;
      } else {
        data[c] = NAN;
      }
    }
    set_colour(start, place.column, place.row, colour);
    for (int c = 0; c < grid_.channels; ++c) {
      const float value = survey_.model.is_correlated ? mixed(survey_.to_data[c], data) : data[c];
      start.data[place.in(grid_, grid_.plane(0, c))] = is_held ? kInfinity : value;
    }
  }

  /// By the brightness round each datum: its own channel's, or luma's among the opponents. Under
  /// white noise a datum's own noise, up to 4 sigma, is taken out of that. Otherwise the high ones
  /// would be trusted less, and flux lost.
  void set_bands(PhotoStart& start) const {
    const auto reach =
        static_cast<float>(survey_.model.is_correlated ? 0 : 4 * survey_.typical_sigma);
    std::vector<Sheet> guides;
    guides.reserve(blurred_.size());
    for (const Sheet& sheet : blurred_) guides.push_back(sheet.blurred());
    part_.for_each_pixel([&](const Place& place) {
      Colour guide{};
      for (int c = 0; c < grid_.channels; ++c) {
        guide[c] = guides[c].at(place.column, place.row);
        // Two 3 x 3 blurs leave the datum a weight of 1 / 9.
        guide[c] -=
            std::clamp(filled_[c].at(place.column, place.row) - guide[c], -reach, reach) / 8;
      }
      for (int c = 0; c < grid_.channels; ++c) {
        const float level = mixed(survey_.to_data[survey_.model.is_correlated ? 0 : c], guide);
        start.tags[place.in(grid_, grid_.plane(0, c))] =
            survey_.range.band_of(survey_.range.usual.black + survey_.unit * level);
      }
    });
  }

  template <class Value>
  void copy_first_chain(std::vector<Value>& values) const {
    const auto plane = [&](int index) { return values.begin() + grid_.index(index, 0, 0); };
    for (int index = 0; index < grid_.planes(); ++index) {
      if (index % grid_.chains != 0) std::copy(plane(index - 1), plane(index), plane(index));
    }
  }

  const PhotoView& view_;
  const PhotoSurvey& survey_;
  const PhotoPart& part_;
  PhotoGrid grid_;
  std::vector<Sheet> filled_;  ///< The picture's channels, in the field's units and with no gaps.
  std::vector<Sheet> blurred_;
};

}  // namespace

PhotoStart start_of(const PhotoView& view, const PhotoSurvey& survey, const PhotoPart& part,
                    int chains) {
  return Starter(view, survey, part, chains).start();
}

}  // namespace heatbath
