//! How every client reaches its provider: keys, addresses, requests, sockets, and what to do when they fail.

mod backoff;
mod endpoint;
mod fault;
mod http;
mod socket;
mod vendor;

pub use backoff::Backoff;
pub use endpoint::{Address, Endpoint};
pub use fault::Fault;
pub use socket::{Socket, SocketEvent, WebSocket};
pub use vendor::{ApiKey, KeyNeed, Vendor, calls_a_provider, key_needed_by};
