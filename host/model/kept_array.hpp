#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "heatbath/array.hpp"

namespace heatbath {

/// The user's sink, or else one that fills a result's array, which will have so many values.
template <class T>
ArraySink<T> sink_or(const ArraySink<T>& users, std::vector<T>& all, std::int64_t size) {
  if (users) return users;
  return [&all, size](std::span<const T> values) {
    all.reserve(size);
    all.insert(all.end(), values.begin(), values.end());
  };
}

/// The memory that the first process needs for that array.
template <class T>
double kept_bytes(bool is_kept, const ArraySink<T>& users, std::int64_t size) {
  return is_kept && !users ? sizeof(T) * static_cast<double>(size) : 0;
}

}  // namespace heatbath
