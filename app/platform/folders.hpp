#pragma once

#include <cstdint>
#include <filesystem>

namespace mulli::app {

enum class UserFolder : std::uint8_t { Home, Pictures, Videos, Data, State, Cache };

/// Returns where the system keeps the user's files of a kind. The folder need not exist. Data, State and Cache are
/// Mulli's own.
std::filesystem::path user_folder(UserFolder kind);

}  // namespace mulli::app
