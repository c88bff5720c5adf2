#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "kernels/backend.hpp"

namespace heatbath {

/// As NumPy has it: the kind is 'i', 'u' or 'f', or 'V' for a struct.
struct ValueType {
  template <class T>
  static constexpr ValueType of() {
    static_assert(std::is_trivially_copyable_v<T>);
    // Text is unsigned, whatever `char` is on this processor.
    constexpr bool kIsSigned = std::is_signed_v<T> && !std::is_same_v<T, char>;
    if (std::is_integral_v<T>) return {kIsSigned ? 'i' : 'u', sizeof(T)};
    return {std::is_floating_point_v<T> ? 'f' : 'V', sizeof(T)};
  }

  bool operator==(const ValueType&) const = default;

  std::uint16_t kind;
  std::uint16_t bytes;
};

/// Where named arrays go, or come from.
class ArrayStore {
 public:
  static constexpr std::size_t kMostPieceBytes = 1 << 22;

  /// Of an array of `total` values, those from `first` on.
  struct Part {
    std::string name;
    ValueType type;
    std::uint64_t total;
    std::uint64_t first;
  };

  virtual ~ArrayStore() = default;
  [[nodiscard]] virtual bool is_loading() const = 0;

  /// The size that an array must have, whose own is `own`.
  virtual std::size_t size(const std::string& name, std::size_t own) = 0;

  /// Saves or loads at most kMostPieceBytes.
  virtual void transfer(const Part& part, std::span<std::byte> values) = 0;

  [[noreturn]] virtual void refuse(const std::string& reason) const = 0;
};

/// Saves the state that it is shown, or loads it, so that one description serves for both.
class Archive {
 public:
  Archive(ArrayStore& store, std::string prefix) : store_(store), prefix_(std::move(prefix)) {}

  [[nodiscard]] bool is_loading() const { return store_.is_loading(); }

  /// For a part of the state, whose names are its own.
  [[nodiscard]] Archive in(const std::string& name) const { return {store_, prefix_ + name + "/"}; }

  /// Refuses a file whose checksums hold, but whose `name` no run could have saved.
  void expect(bool holds, const std::string& name) const {
    if (!holds) store_.refuse("it is damaged: '" + prefix_ + name + "' is out of range");
  }

  void value(const std::string& name, auto& value) const { values(name, std::span(&value, 1)); }

  /// A whole number in a range, which by default leaves room to count on and to add two.
  template <class Whole>
  void count(const std::string& name, Whole& whole, std::type_identity_t<Whole> least = 0,
             std::type_identity_t<Whole> most = std::numeric_limits<Whole>::max() / 4) const {
    value(name, whole);
    expect(whole >= least && whole <= most, name);
  }

  void flag(const std::string& name, bool& flag) const {
    std::uint8_t number = flag ? 1 : 0;
    count(name, number, 0, 1);
    flag = number == 1;
  }

  /// At most kMostPieceBytes of an array of `total` values, from `first` on.
  template <class T>
  void piece(const std::string& name, std::size_t total, std::size_t first,
             std::span<T> some) const {
    store_.transfer({prefix_ + name, ValueType::of<T>(), total, first},
                    std::as_writable_bytes(some));
  }

  /// As many as the model fixes.
  template <class T>
  void values(const std::string& name, std::span<T> all) const {
    for_each_piece<T>(all.size(), [&](std::size_t first, std::size_t size) {
      piece(name, all.size(), first, all.subspan(first, size));
    });
  }

  /// A vector or a string of any length.
  void list(const std::string& name, auto& all) const {
    all.resize(store_.size(prefix_ + name, all.size()));
    values(name, std::span(all));
  }

  /// To call before making room for an array whose size follows from other state.
  void expect_size(const std::string& name, std::size_t total) const {
    expect(store_.size(prefix_ + name, total) == total, name);
  }

  /// A number of parts, each shown by `describe(archive, part)`. They are made one at a time, so no
  /// more of them than the file holds.
  void parts(const std::string& name, auto& all, std::size_t least, const auto& describe) const {
    std::size_t size = all.size();
    count(name, size, least);
    for (std::size_t i = 0; i < size; ++i) {
      if (i == all.size()) all.emplace_back();
      describe(in(std::to_string(i)), all[i]);
    }
  }

  /// The first `total` values of a buffer, of which the host holds one piece at a time.
  template <class T>
  void buffer(const std::string& name, Buffer<T>& all, std::size_t total) const {
    std::vector<T> some;
    for_each_piece<T>(total, [&](std::size_t first, std::size_t size) {
      some.resize(size);
      if (!is_loading()) all.read_into(some, first);
      piece(name, total, first, std::span(some));
      if (is_loading()) all.write(some, first);
    });
  }

  /// [row][column] of a buffer that has each value at `place(row, column)`.
  template <class T>
  void table(const std::string& name, Buffer<T>& all, std::int64_t rows, std::int64_t columns,
             const auto& place) const {
    std::vector<T> scattered = all.read();
    std::vector<T> dense(rows * columns);
    const auto for_each = [&](const auto& copy) {
      for (std::int64_t row = 0; row < rows; ++row) {
        for (std::int64_t column = 0; column < columns; ++column) {
          copy(dense[row * columns + column], scattered[place(row, column)]);
        }
      }
    };
    if (!is_loading()) for_each([](T& in_file, const T& own) { in_file = own; });
    values(name, std::span(dense));
    if (!is_loading()) return;
    for_each([](const T& in_file, T& own) { own = in_file; });
    all.write(scattered);
  }

 private:
  /// Calls `visit(first, size)`, and once even for an empty array.
  template <class T>
  static void for_each_piece(std::size_t total, const auto& visit) {
    constexpr std::size_t kMost = ArrayStore::kMostPieceBytes / sizeof(T);
    for (std::size_t first = 0; first == 0 || first < total; first += kMost) {
      visit(first, std::min(kMost, total - first));
    }
  }

  ArrayStore& store_;
  std::string prefix_;
};

}  // namespace heatbath
