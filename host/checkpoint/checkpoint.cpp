#include "host/checkpoint/checkpoint.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>

#include "host/checkpoint/crc32.hpp"
#include "host/checkpoint/pieces.hpp"

namespace heatbath {
namespace {

constexpr const char* kFacts = "fact/";

}  // namespace

Checkpoint::Checkpoint(std::optional<std::string> path) : path_(std::move(path)) {
  if (!path_) return;
  StagedFile(*path_).remove_leftovers();
  if (std::filesystem::exists(*path_)) reader_ = std::make_unique<PieceReader>(*path_);
}

Checkpoint::~Checkpoint() = default;

void Checkpoint::require(const std::string& name, const std::string& text) {
  if (!path_) return;
  if (is_resumed() && stored(name) != text) {
    refuse(
        fmt::format("it is of another run, with {} {:.80}, not {:.80}", name, stored(name), text));
  }
  facts_.emplace_back(name, text);
}

void Checkpoint::require(const std::string& name, std::span<const double> numbers) {
  if (path_) require(name, numbers.empty() ? "none" : fmt::format("{}", fmt::join(numbers, ",")));
}

void Checkpoint::require_all(const std::string& name,
                             const std::function<void(const Sink&)>& numbers) {
  if (!path_) return;
  std::uint32_t crc = 0;
  numbers([&](double number) { crc = crc32_of(std::as_bytes(std::span(&number, 1)), crc); });
  require(name, fmt::format("#{:08x}", crc));
}

void Checkpoint::require_no_more(std::int64_t made, std::int64_t asked, const char* unit) const {
  if (made > asked) refuse(fmt::format("it has {} {}, and only {} are wanted", made, unit, asked));
}

bool Checkpoint::keep(const std::string& name, Description state) {
  if (!path_) return false;
  const auto& [prefix, describe] = states_.emplace_back(name + "/", std::move(state));
  if (!is_resumed() || !reader_->has_names_from(prefix)) return false;
  describe({*reader_, prefix});
  return true;
}

void Checkpoint::save() const {
  PieceWriter writer(*path_);
  for (auto [name, text] : facts_) Archive(writer, kFacts).list(name, text);
  for (const auto& [prefix, describe] : states_) describe({writer, prefix});
  writer.finish();
}

void Checkpoint::refuse(const std::string& reason) const { reader_->refuse(reason); }

std::string Checkpoint::stored(const std::string& name) const {
  std::string text;
  Archive(*reader_, kFacts).list(name, text);
  return text;
}

std::optional<std::uint64_t> Checkpoint::recall(const std::string& name) const {
  if (!is_resumed()) return std::nullopt;
  return std::strtoull(stored(name).c_str(), nullptr, 10);
}

}  // namespace heatbath
