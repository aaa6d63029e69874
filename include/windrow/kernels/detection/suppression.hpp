/// \file
/// Non-maximum suppression. Candidates wait in a heap, so only the few that are looked at are ever
/// sorted or decoded.
#pragma once

#include <utility>
#include <windrow/core/bytes.hpp>
#include <windrow/kernels/detection/boxes.hpp>

namespace windrow {

/// How a detector's boxes are decoded and thinned out.
struct DetectionDescriptor {
  std::int32_t classes = 1;  ///< Without the background, which may be a first column of the scores.
  std::int32_t max_detections = 10;
  std::int32_t classes_per_detection = 1;   ///< How many rows a box gives, unless `per_class`.
  std::int32_t detections_per_class = 100;  ///< If `per_class`.
  std::int32_t per_class = 0;      ///< If not 0, a box suppresses only others of its own class.
  float score_threshold = 0;       ///< A box with a lower score is dropped.
  float overlap_threshold = 0.5F;  ///< So is one whose intersection over union is higher.
  float scales[4]{10, 10, 5, 5};   ///< What the offsets for y, x, height and width are divided by.
};

namespace detail {

struct DetectionPlan {
  DetectionDescriptor options;
  std::int32_t anchors;
  RowFormat formats[3];  ///< Of the offsets, the scores and the anchors.
};

/// A box or a class, and its score.
struct Candidate {
  float score;
  std::int32_t index;

  [[nodiscard]] bool precedes(const Candidate& other) const noexcept {
    return score > other.score || (score == other.score && index < other.index);
  }
};

/// Gives candidates back with the best first.
class CandidateHeap {
 public:
  CandidateHeap(Candidate* items, Index count) noexcept : items_{items}, count_{count} {
    for (Index at = count / 2; at-- > 0;) sink(at);
  }

  [[nodiscard]] bool empty() const noexcept { return count_ == 0; }

  Candidate take() noexcept {
    const Candidate best = items_[0];
    items_[0] = items_[--count_];
    sink(0);
    return best;
  }

 private:
  void sink(Index at) noexcept {
    for (Index child = 2 * at + 1; child < count_; at = child, child = 2 * at + 1) {
      if (child + 1 < count_ && items_[child + 1].precedes(items_[child])) ++child;
      if (!items_[child].precedes(items_[at])) return;
      std::swap(items_[at], items_[child]);
    }
  }

  Candidate* items_;
  Index count_;
};

/// One run of a plan. Its rows of results must start as zeros.
struct Detector {
  const DetectionDescriptor& options;
  std::int32_t anchor_count;
  RealMatrix offsets;
  RealMatrix scores;
  RealMatrix anchors;
  Candidate* candidates;  ///< Room for one for each anchor.
  Edges* kept;            ///< Room for `max_detections`.
  float* out_boxes;
  float* out_classes;
  float* out_scores;

  /// Gives the number of detections.
  [[nodiscard]] Index run() const noexcept {
    return options.per_class != 0 ? detect_per_class() : detect_at_once();
  }

 private:
  [[nodiscard]] Index background() const noexcept {
    return scores.format.columns - options.classes;
  }

  /// Calls `keep(candidate, box)` for up to `most` boxes whose score is `least` or more, best
  /// first, until it gives false.
  void pick(const auto& score_of, float least, Index most, const auto& keep) const noexcept {
    Index count = 0;
    for (std::int32_t i = 0; i < anchor_count; ++i)
      if (const float score = score_of(i); score >= least) candidates[count++] = {score, i};
    CandidateHeap heap{candidates, count};
    for (Index picked = 0; picked < most && !heap.empty();) {
      const Candidate next = heap.take();
      const Edges box = decode_box(offsets, anchors, next.index, options.scales);
      bool is_clear = true;
      for (Index i = 0; i < picked && is_clear; ++i)
        is_clear = !(overlap(kept[i], box) > options.overlap_threshold);
      if (!is_clear) continue;
      kept[picked++] = box;
      if (!keep(next, box)) return;
    }
  }

  void write_row(Index row, const Edges& box, float kind, float score) const noexcept {
    __builtin_memcpy(out_boxes + 4 * row, &box, sizeof box);
    out_classes[row] = kind;
    out_scores[row] = score;
  }

  [[nodiscard]] Index detect_at_once() const noexcept {
    Index found = 0;
    pick([&](Index anchor) { return scores.largest(anchor, background()); },
         options.score_threshold, options.max_detections,
         [&](const Candidate& picked, const Edges& box) {
           Candidate last{picked.score, -1};
           for (Index k = 0; k < min_of(options.classes_per_detection, options.classes); ++k) {
             last = class_after(picked.index, last);
             write_row(found * options.classes_per_detection + k, box,
                       static_cast<float>(last.index), last.score);
           }
           ++found;
           return true;
         });
    return found;
  }

  /// The best of an anchor's classes that `last` precedes.
  [[nodiscard]] Candidate class_after(Index anchor, const Candidate& last) const noexcept {
    Candidate best{0, -1};
    for (std::int32_t i = 0; i < options.classes; ++i)
      if (const Candidate next{scores.at(anchor, background() + i), i};
          last.precedes(next) && (best.index < 0 || next.precedes(best)))
        best = next;
    return best.index < 0 ? last : best;
  }

  /// Keeps the rows sorted, and leaves a class once its boxes would fall off their end.
  [[nodiscard]] Index detect_per_class() const noexcept {
    const Index most = options.max_detections;
    Index found = 0;
    for (Index kind = 0; kind < options.classes; ++kind)
      pick([&](Index anchor) { return scores.at(anchor, background() + kind); },
           found == most ? out_scores[most - 1] : options.score_threshold,
           min_of<Index>(options.detections_per_class, most),
           [&](const Candidate& picked, const Edges& box) {
             if (found == most && picked.score <= out_scores[most - 1]) return false;
             found = min_of(found + 1, most);
             Index row = found - 1;
             for (; row > 0 && out_scores[row - 1] < picked.score; --row)
               write_row(row, load<Edges>(reinterpret_cast<const Byte*>(out_boxes + 4 * (row - 1))),
                         out_classes[row - 1], out_scores[row - 1]);
             write_row(row, box, static_cast<float>(kind), picked.score);
             return true;
           });
    return found;
  }
};

}  // namespace detail
}  // namespace windrow
