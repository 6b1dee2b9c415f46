/// @file
/// Pictures for the demos: one to work on, and a way to look at the result.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "support/scene.hpp"

namespace warpwise {

/// A colour picture in host memory.
struct Picture {
  int width = 0;                   ///< In pixels.
  int height = 0;                  ///< In pixels.
  std::vector<unsigned char> rgb;  ///< Red, green and blue of each pixel, in rows from the top.
};

/// The byte for a brightness from 0 to 1. Other values are clamped.
inline unsigned char to_byte(float level) {
  return static_cast<unsigned char>(std::lround(std::clamp(level, 0.0F, 1.0F) * 255));
}

/// Coloured spheres on a chequered floor.
inline Picture rendered_scene(int width, int height) {
  Picture picture{width, height, {}};
  for (int row = 0; row < height; ++row) {
    for (int col = 0; col < width; ++col) {
      const auto side = static_cast<float>(height);
      const scene::Vector colour =
          scene::colour_at(static_cast<float>(2 * col + 1 - width) / side,
                           static_cast<float>(height - 2 * row - 1) / side);
      picture.rgb.insert(picture.rgb.end(),
                         {to_byte(colour.x), to_byte(colour.y), to_byte(colour.z)});
    }
  }
  return picture;
}

/// The brightness of each pixel, from 0 to 1.
inline std::vector<float> grey_levels(const Picture& picture) {
  std::vector<float> levels(picture.rgb.size() / 3);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const unsigned char* pixel = &picture.rgb[3 * i];
    levels[i] = static_cast<float>((0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2]) / 255);
  }
  return levels;
}

/// A picture of `width` x `height` brightnesses from 0 to 1. A NaN is shown in magenta.
inline Picture grey_picture(const std::vector<float>& levels, int width, int height) {
  Picture picture{width, height, {}};
  for (const float level : levels) {
    if (std::isnan(level)) {
      picture.rgb.insert(picture.rgb.end(), {255, 0, 255});
    } else {
      picture.rgb.insert(picture.rgb.end(), 3, to_byte(level));
    }
  }
  return picture;
}

/// Writes the pictures side by side to a BMP file, the simplest format that every viewer opens.
/// Prints the file's name, or else the reason for a failure, and then returns false.
inline bool save_pictures(const char* path, const std::vector<Picture>& pictures) {
  constexpr std::uint32_t kGap = 8, kHeaderBytes = 54, kInfoBytes = 40;
  constexpr std::uint32_t kOnePlaneOf24Bits = 1 | 24 << 16;
  std::uint32_t width = 0, height = 0;
  for (const Picture& picture : pictures) {
    width += (width > 0 ? kGap : 0) + picture.width;
    height = std::max<std::uint32_t>(height, picture.height);
  }

  // The format has blue first, rows from the bottom up, and a multiple of 4 bytes in each row.
  const std::uint32_t row_bytes = (3 * width + 3) / 4 * 4;
  std::vector<unsigned char> pixels(std::size_t{row_bytes} * height, 255);
  std::size_t left = 0;
  for (const Picture& picture : pictures) {
    for (std::size_t i = 0; i < picture.rgb.size() / 3; ++i) {
      const std::size_t row = height - 1 - i / picture.width, col = left + i % picture.width;
      const unsigned char* pixel = &picture.rgb[3 * i];
      std::reverse_copy(pixel, pixel + 3, &pixels[row * row_bytes + 3 * col]);
    }
    left += picture.width + kGap;
  }
  const std::array<std::uint32_t, 13> header = {kHeaderBytes + row_bytes * height,
                                                0,
                                                kHeaderBytes,
                                                kInfoBytes,
                                                width,
                                                height,
                                                kOnePlaneOf24Bits};

  std::FILE* file = std::fopen(path, "wb");
  bool is_saved = file != nullptr && std::fputs("BM", file) >= 0 &&
                  std::fwrite(header.data(), sizeof header, 1, file) == 1 &&
                  std::fwrite(pixels.data(), 1, pixels.size(), file) == pixels.size();
  if (file != nullptr && std::fclose(file) != 0) is_saved = false;
  if (is_saved) {
    std::printf("The picture is in %s\n", path);
  } else {
    std::perror(path);
  }
  return is_saved;
}

}  // namespace warpwise
