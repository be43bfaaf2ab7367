//! What a phone can ask for. Nothing of the console is here.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequestParts, Path, State, WebSocketUpgrade};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use jiff::Timestamp;
use sayso_pipeline::Mailbox;
use serde_json::{Value, json};

use super::camera::{Cameras, Photo};
use super::endpoint::LinkAddress;
use super::protocol::{LARGEST_FRAME, LARGEST_PHOTO, PairAnswer, PairRequest, SUBPROTOCOL, TOKEN_PREFIX};
use super::{Pairing, PhoneMessage, socket};
use crate::web::{self, HttpRefusal, blocking, page};

const LARGEST_REQUEST: usize = 4096;

#[derive(Clone)]
pub(super) struct PhoneLink {
    pub pairing: Pairing,
    pub mailbox: Mailbox<PhoneMessage>,
    pub cameras: Arc<Cameras>,
}

pub(super) fn router(link: PhoneLink, endpoint: &LinkAddress) -> Router {
    let mut router = Router::new()
        .route("/", page("phone/phone.html"))
        .route("/pair", post(pair).layer(DefaultBodyLimit::max(LARGEST_REQUEST)))
        .route("/device", get(device))
        .route("/link", get(connect))
        .route("/photo/{id}", post(photo).layer(DefaultBodyLimit::max(LARGEST_PHOTO)));
    if let Some(authority) = endpoint.authority() {
        // This type is what makes iOS offer to install it.
        let file = (
            [(header::CONTENT_TYPE, "application/x-x509-ca-cert")],
            authority.to_owned(),
        );
        router = router.route("/sayso-authority.crt", get(file));
    }
    web::site(router.with_state(link), "https", vec![endpoint.host_and_port()])
}

/// The number of the paired device that sent a request. The file is read each time, so a revocation holds at once.
struct Caller(u32);

impl FromRequestParts<PhoneLink> for Caller {
    type Rejection = HttpRefusal;

    async fn from_request_parts(parts: &mut Parts, link: &PhoneLink) -> Result<Self, HttpRefusal> {
        let offers = web::header_text(&parts.headers, header::SEC_WEBSOCKET_PROTOCOL).unwrap_or_default();
        let offered = offers
            .split(',')
            .find_map(|offer| offer.trim().strip_prefix(TOKEN_PREFIX));
        let token = web::bearer(&parts.headers).or(offered).unwrap_or_default();
        let pairing = link.pairing.clone();
        let paired = blocking(move || pairing.read()).await??;
        let stranger = || HttpRefusal::new(StatusCode::UNAUTHORIZED, "This device is not paired. Run `sayso pair`.");
        paired.device_with(token).map(Self).ok_or_else(stranger)
    }
}

async fn pair(
    State(link): State<PhoneLink>,
    Json(request): Json<PairRequest>,
) -> Result<Json<PairAnswer>, HttpRefusal> {
    let answer = blocking(move || link.pairing.redeem(&request, Timestamp::now())).await??;
    let why = "That code is wrong, used or expired. Run `sayso pair` for a new one.";
    answer
        .map(Json)
        .ok_or_else(|| HttpRefusal::new(StatusCode::FORBIDDEN, why))
}

async fn device(Caller(device): Caller) -> Json<Value> {
    Json(json!({ "device": device }))
}

async fn connect(State(link): State<PhoneLink>, Caller(device): Caller, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = upgrade
        .protocols([SUBPROTOCOL])
        .max_frame_size(LARGEST_FRAME)
        .max_message_size(LARGEST_FRAME);
    upgrade.on_upgrade(move |socket| socket::relay(socket, device, link.mailbox))
}

async fn photo(
    State(link): State<PhoneLink>,
    Caller(device): Caller,
    Path(id): Path<u64>,
    body: Bytes,
) -> Result<StatusCode, HttpRefusal> {
    let photo = Photo::from_bytes(body.into());
    let is_picture = photo.is_some();
    match link.cameras.answer(device, id, photo) {
        false => Err(HttpRefusal::new(
            StatusCode::NOT_FOUND,
            "Sayso is not waiting for that photo.",
        )),
        true if is_picture => Ok(StatusCode::NO_CONTENT),
        true => Err(HttpRefusal::new(
            StatusCode::UNSUPPORTED_MEDIA_TYPE,
            "A photo must be a JPEG or a PNG.",
        )),
    }
}
