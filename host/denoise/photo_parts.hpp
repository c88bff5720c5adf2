#pragma once

#include <vector>

#include "kernels/jobs/photo_grid.hpp"

namespace heatbath {

/// A rectangle of a picture that is sampled as one field. A large picture has several, which
/// overlap and fade into one another.
///
/// The prior is learned inside a fixed frame and misbehaves at a free edge. So a part is set in a
/// margin: three pixels with no data, and round them the frame, which continues the picture.
class PhotoPart {
 public:
  static constexpr int kMargin = 2 * clique::kReach;
  static constexpr int kOverlap = 48;

  /// An interval of an axis of the picture.
  struct Span {
    int first;
    int count;
    bool fades_in;
    bool fades_out;

    [[nodiscard]] float weight(int i) const;
  };

  PhotoPart(Span across, Span down);

  /// Without the margin.
  [[nodiscard]] int columns() const { return (lies_down_ ? down_ : across_).count; }
  [[nodiscard]] int rows() const { return (lies_down_ ? across_ : down_).count; }

  [[nodiscard]] PhotoGrid grid(int chains, int channels) const {
    return {columns() + 2 * kMargin, rows() + 2 * kMargin, chains, channels};
  }

  /// A pixel's place in the picture and, not counting the margin, in the grid.
  struct Place {
    int x;
    int y;
    int column;
    int row;

    [[nodiscard]] std::int64_t in(const PhotoGrid& grid, int plane) const {
      return grid.index(plane, row + kMargin, column + kMargin);
    }
  };

  template <class Visit>
  void for_each_pixel(const Visit& visit) const {
    for (int j = 0; j < down_.count; ++j) {
      for (int i = 0; i < across_.count; ++i) {
        visit(Place{across_.first + i, down_.first + j, lies_down_ ? j : i, lies_down_ ? i : j});
      }
    }
  }

  /// The weights that the parts give a pixel sum to 1.
  [[nodiscard]] float weight(const Place& place) const {
    return across_.weight(place.x - across_.first) * down_.weight(place.y - down_.first);
  }

 private:
  Span across_;
  Span down_;
  bool lies_down_;
};

/// Cuts a picture into parts of at most about `most_pixels`.
std::vector<PhotoPart> cut_into_parts(int width, int height, int most_pixels);

}  // namespace heatbath
