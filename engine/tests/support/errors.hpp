#pragma once

#include <mulli/error.hpp>

#include <string>

namespace mulli {

template <class Call>
std::string error_from(const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace mulli
