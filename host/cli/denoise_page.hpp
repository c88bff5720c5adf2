#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/page.hpp"
#include "heatbath/denoise.hpp"
#include "heatbath/image.hpp"

namespace heatbath::cli {

/// The --report of `denoise`: a table of every picture, and figures of the first few.
class DenoisePage {
 public:
  explicit DenoisePage(const std::filesystem::path& input);

  /// Keeps only small copies.
  void add(const std::string& name, const Image& input, const Denoised& result);

  void add_failure(const std::string& message) { failures_.push_back(message); }

  [[nodiscard]] Page page() const;

 private:
  struct Figure {
    std::string png;
    std::string caption;
  };

  struct Section {
    std::string heading;
    std::vector<Figure> figures;
    std::vector<Plot> plots;
  };

  void add_pictures(std::string heading, const Image& input, const Denoised& result,
                    Picture (*reduce)(const Picture&, int), int longest_side);

  std::string title_;
  std::vector<std::vector<std::string>> rows_{{"Picture", "Model", "Noise found", "Sampling"}};
  std::vector<Section> sections_;
  std::vector<std::string> failures_;
};

/// In 8 bits, from `black` to `white`. A missing value is black.
Picture for_display(Picture picture, float black, float white);

/// The greatest value, or 1 if none is above 0.
float brightest(const Picture& picture);

}  // namespace heatbath::cli
