//! Pairs phones with a Sayso on loopback.

use std::net::{SocketAddr, TcpListener};

use sayso_console::phone::Pairing;
use sayso_console::phone::simulated::Credentials;

use super::Home;

/// Puts the phone link on a free port of loopback, and returns that address.
pub fn configure_link(home: &Home) -> SocketAddr {
    choose_crypto();
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    home.write(
        "config.yaml",
        format!("set:\n  phone.address: 127.0.0.1\n  phone.port: {}\n", address.port()),
    );
    address
}

/// Before any HTTP client is made.
pub fn choose_crypto() {
    #[expect(deprecated, reason = "the workspace has one crypto library")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// The link that `sayso pair` prints.
pub fn invite(home: &Home) -> String {
    let printed = home.run(&["pair"]).expect_code(0).stdout;
    printed
        .lines()
        .find(|line| line.starts_with("https://127.0.0.1:"))
        .unwrap()
        .to_owned()
}

pub fn authority(home: &Home) -> Option<String> {
    Pairing::in_folder(home.path())
        .read()
        .unwrap()
        .endpoint
        .unwrap()
        .authority()
        .map(str::to_owned)
}

pub async fn pair(home: &Home) -> Credentials {
    let link = invite(home);
    Credentials::pair(&link, authority(home)).await.unwrap()
}
