// Loopback is open to every user of a machine. Linux can tell whose socket is at the other end.
#pragma once

namespace foresee {

// For a connected loopback socket. On Linux it is false when in doubt; on other systems it is always true.
bool peer_is_same_user(int socket);

}  // namespace foresee
