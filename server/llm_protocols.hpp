// llama.cpp's and OpenAI's fill-in-the-middle protocols, for the plugins that speak them. They get the ghost alone.
#pragma once

#include "server/routes.hpp"

namespace foresee {

RouteReply answer_infill(const RouteCall& call);
RouteReply answer_openai_completions(const RouteCall& call);
RouteReply answer_openai_models(const RouteCall& call);

}  // namespace foresee
