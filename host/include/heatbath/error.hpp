#pragma once

#include <stdexcept>

namespace heatbath {

/// A failure at run time, such as a missing GPU or a full disk. `what()` is one line.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The caller's data or options cannot be used. `what()` names the cause.
class InputError : public Error {
 public:
  using Error::Error;
};

}  // namespace heatbath
