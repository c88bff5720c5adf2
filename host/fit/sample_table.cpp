// Samples from the text of a table, as programs and spreadsheets save it.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "host/fit/sample_list.hpp"
#include "host/graph/scanner.hpp"

namespace heatbath {
namespace {

using Cells = std::span<const std::string_view>;

std::string_view trimmed(std::string_view text, std::string_view padding) {
  text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

/// The first of ; | , and space that a line has outside quotes.
char separator_of(std::string_view line) {
  for (const char separator : {';', '|', ','}) {
    for (auto at = line.find(separator); at != std::string_view::npos;
         at = line.find(separator, at + 1)) {
      if (std::ranges::count(line.substr(0, at), '"') % 2 == 0) return separator;
    }
  }
  return ' ';
}

/// Leaves out the empty cells at either end, and returns whether the first was one.
bool split(std::string_view line, std::vector<std::string_view>& cells) {
  const char separator = separator_of(line);
  cells.clear();
  bool is_quoted = false;
  bool is_indented = false;
  for (std::size_t first = 0, end = 0; end <= line.size(); ++end) {
    if (end < line.size()) {
      if (line[end] == '"') is_quoted = !is_quoted;
      if (is_quoted || line[end] != separator) continue;
    }
    const std::string_view cell = trimmed(line.substr(first, end - first), " \"'");
    if (!cell.empty() || (!cells.empty() && separator != ' ')) cells.push_back(cell);
    is_indented |= cells.empty();
    first = end + 1;
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return is_indented;
}

std::optional<double> value_of(std::string_view cell) {
  if (cell.size() == 1 && cell[0] >= '0' && cell[0] <= '9') return cell[0] - '0';
  if (cell == "true" || cell == "false") return cell == "true" ? 1 : 0;
  // A decimal comma, unless it could be one of thousands.
  if (cell.ends_with(",0") || cell.ends_with(",00")) cell = cell.substr(0, cell.rfind(','));
  return as_number(cell);
}

bool is_number(std::string_view cell) { return value_of(cell).has_value(); }

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 7> kWords{"na", "n/a", "#n/a", "nan", "null", "none", "?"};
  return std::ranges::find(kWords, cell) != kWords.end();
}

/// The variable of each column, if the names are one word with each number from 0, or from 1.
std::optional<std::vector<int>> numbering_of(Cells names) {
  const auto word_of = [](std::string_view name) {
    return name.substr(0, name.find_last_not_of("0123456789") + 1);
  };
  std::vector<double> numbers;
  for (std::string_view name : names) {
    name = trimmed(name, ")]}");
    const auto number = as_number(name.substr(word_of(name).size()));
    if (!number || word_of(name) != word_of(trimmed(names[0], ")]}"))) return std::nullopt;
    numbers.push_back(*number);
  }
  const double least = std::min(std::ranges::min(numbers), 1.0);
  std::vector<bool> is_taken(names.size());
  std::vector<int> variables;
  for (const double number : numbers) {
    if (number - least >= static_cast<double>(names.size())) return std::nullopt;
    const int variable = variables.emplace_back(static_cast<int>(number - least));
    if (is_taken[variable]) return std::nullopt;
    is_taken[variable] = true;
  }
  return variables;
}

class TableReader {
 public:
  explicit TableReader(const FactorGraph& structure)
      : list_(structure), variables_(structure.variables()) {
    std::iota(variables_.begin(), variables_.end(), 0);
  }

  void read(std::string_view line) {
    const bool is_indented = split(line, cells_);
    if (cells_.empty() || (cells_ == header_ && !value_of(cells_.back()))) return;
    // A spreadsheet's #N/A is no comment.
    const bool is_comment = line.starts_with("# ") || (cells_[0].starts_with('#') && is_heading());
    const bool names_columns = width_ == 0 && (is_heading() || (is_indented && counts_columns()));
    if (!is_comment && !names_columns) return read_sample();
    if (width_ == 0) read_heading();
  }

  Samples finish() && {
    std::ranges::sort(labels_);
    if (const auto twice = std::ranges::adjacent_find(labels_); twice != labels_.end()) {
      throw InputError(fmt::format(
          "the table has {} columns for {} variables, and the first is no index, since it has {} "
          "twice",
          width_, variables_.size(), shown(*twice)));
    }
    Samples samples = std::move(list_).finish();
    samples.notes = std::move(notes_);
    return samples;
  }

 private:
  [[nodiscard]] bool fits() const {
    return cells_.size() == variables_.size() || cells_.size() == variables_.size() + 1;
  }

  /// The cells after any index.
  [[nodiscard]] Cells values() const { return Cells(cells_).last(variables_.size()); }

  [[nodiscard]] bool counts_columns() const {
    return fits() && std::ranges::all_of(values(), is_number) && numbering_of(values()) &&
           std::ranges::is_sorted(values(), {}, value_of);
  }

  /// A line with as many numbers as words is a sample with a fault, and must not be passed over.
  [[nodiscard]] bool is_heading() const {
    if (counts_columns()) {
      return (cells_.size() > variables_.size() && !value_of(cells_[0])) ||
             !std::ranges::equal(variables_, values(), [&](int v, std::string_view cell) {
               return list_.allows(v, *value_of(cell));
             });
    }
    const std::size_t numbers = std::ranges::count_if(cells_, is_number);
    if (fits() && std::ranges::any_of(values(), is_missing)) return false;
    return 2 * numbers < cells_.size() + (fits() ? 0 : 1);
  }

  void read_heading() {
    if (!fits()) return;
    header_ = cells_;
    cells_[0] = trimmed(cells_[0], "# ");
    if (const auto numbering = numbering_of(values())) variables_ = *numbering;
  }

  void read_sample() {
    if (width_ == 0 && fits()) {
      width_ = cells_.size();
      if (header_.empty() && counts_columns() && variables_.size() > 2)
        notes_.emplace_back("the first row is taken for a sample, though it could be a header");
    }
    if (cells_.size() != width_) {
      throw InputError(fmt::format("the row has {} cells, but the model has {} variables{}",
                                   cells_.size(), variables_.size(),
                                   width_ > variables_.size() ? ", after the index" : ""));
    }
    if (width_ > variables_.size()) labels_.push_back(cells_[0]);
    const Cells cells = values();
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const auto value = value_of(cells[column]);
      if (!value) {
        throw InputError(fmt::format("the state of variable {} must be a number, not {}",
                                     variables_[column], shown(cells[column])));
      }
      list_.add(variables_[column], *value);
    }
  }

  SampleList list_;
  std::vector<int> variables_;  ///< Of each column.
  std::size_t width_ = 0;       ///< 0 before the first sample.
  std::vector<std::string_view> cells_;
  std::vector<std::string_view> header_;
  std::vector<std::string_view> labels_;
  std::vector<std::string> notes_;
};

}  // namespace

Samples Samples::parse(std::string_view text, const FactorGraph& structure) {
  return scan(text, [&structure](Scanner& scanner) {
    const std::string_view plain = scanner.text();
    TableReader reader(structure);
    for (std::size_t first = 0, end = 0; first < plain.size(); first = end + 1) {
      end = std::min(plain.find('\n', first), plain.size());
      scanner = Scanner(plain, first);
      reader.read(plain.substr(first, end - first));
    }
    return std::move(reader).finish();
  });
}

}  // namespace heatbath
