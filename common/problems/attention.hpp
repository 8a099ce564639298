// What the attention problems share: their data, and one query's answer in fp64.
#pragma once

#include "check/problem.hpp"

namespace lab {

// q is [heads][queries][d]; k and v are [heads][keys][d].
struct AttentionData {
  std::vector<float> q, k, v;
};

// Normal values, unless `kind` holds "scores above 200", "scores below -200" or "scores far apart".
AttentionData attention_data(int64_t heads, int64_t queries, int64_t keys, int64_t d,
                             const std::string& kind, Random& random);

struct AttentionRow {
  std::vector<Expected> out;
  Expected lse;
};

// One query against `keys` consecutive rows of k and v. `roundoff` is that of a narrower type in
// which the weights and the output may be held.
AttentionRow attend_in_fp64(const float* query, const float* k, const float* v, int64_t keys,
                            int64_t d, double roundoff = 0);

// Works each row out when it is first asked for, since a large case compares only a few.
using AttentionRows = std::function<const AttentionRow&(size_t row)>;
AttentionRows remembered_rows(size_t count, std::function<AttentionRow(size_t row)> work_out);

// A value for Argument::most_compared that keeps the reference to a fraction of a second.
size_t affordable_comparisons(int64_t rows, int64_t keys, int64_t d);

// Throws a UsageError unless it is 64, 96 or 128.
void require_head_size(int64_t d);

}  // namespace lab
