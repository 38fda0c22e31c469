// Model format 1, which stored each matrix whole, with the features in the order of release 0.1.0. Private to model/.
#pragma once

#include "model/model.hpp"

namespace foresee {

// What the rows or columns of one of today's weights were in that format.
WeightSpec in_first_format(WeightSpec spec, const Shape& shape);

// A model of that format that was trained without the parser was shown a blank parse, not none. This gives it the
// weights that have the same effect when it is shown a real one.
void hide_parser_as_first_format_did(Model& model);

}  // namespace foresee
