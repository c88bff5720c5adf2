#pragma once

#include <string>
#include <string_view>

namespace heatbath::cli {

/// Text that is safe in an element or a quoted attribute. Bytes that are not UTF-8, and control
/// characters other than white space, become U+FFFD.
std::string escape(std::string_view text);

std::string base64(std::string_view bytes);

}  // namespace heatbath::cli
