#pragma once

#include "support/data.hpp"

/// `data`, whose labels count from 0, in batches of `batch` rows. It must outlive the stream.
inline SampleStream<double, int> stream_of(const Labelled& data, int classes, Index batch,
                                           const SampleInfo& info = {}) {
  SampleStream<double, int> stream{{}, data.X.cols()};
  for (int c = 0; c < classes; ++c) stream.classes.push_back(c);
  stream.read = [&data, batch, info](const auto& take) {
    detail::for_blocks(data.X.rows(), batch, [&](Index first, Index size) {
      const auto part = [&](const auto& all) {
        using List = std::decay_t<decltype(all)>;
        return all.empty() ? List() : List(all.begin() + first, all.begin() + first + size);
      };
      take(data.X.middleRows(first, size), part(data.classes()),
           {part(info.weights), part(info.groups)});
    });
  };
  return stream;
}
