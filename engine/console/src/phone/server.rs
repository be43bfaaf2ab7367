//! Listens while anyone is paired or invited, and keeps strangers from using up the machine.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use jiff::Timestamp;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use super::allowance::RateLimiter;
use super::endpoint::LinkAddress;
use super::routes::{self, PhoneLink};
use super::{PhoneMessage, PhoneSettings};
use crate::web::blocking;

/// How soon a new code or a revocation takes effect.
const LOOK_EVERY: Duration = Duration::from_millis(500);
const HANDSHAKE: Duration = Duration::from_secs(10);
/// For a connection that has not become a device's socket. A photo on a weak signal needs most of it.
const LONGEST_VISIT: Duration = Duration::from_secs(60);
/// macOS gives a process 256 descriptors, and Sayso needs some for itself.
const MOST_VISITS: usize = 96;
const MOST_VISITS_EACH: usize = 24;

/// Follows the pairing file for as long as the stage lives.
pub(super) async fn keep(link: PhoneLink, settings: PhoneSettings) {
    let (mut serving, mut server) = (None::<LinkAddress>, JoinSet::new());
    let mut reported = None;
    loop {
        let pairing = link.pairing.clone();
        let paired = blocking(move || pairing.read()).await.flatten();
        let wanted = paired
            .as_ref()
            .ok()
            .and_then(|paired| paired.open_endpoint(Timestamp::now()));
        let mut trouble = paired.as_ref().err().map(|error| format!("{error:#}"));
        if wanted != serving.as_ref() {
            server.shutdown().await;
            serving = None;
            if let Some(endpoint) = wanted {
                match open(endpoint, &settings).await {
                    Ok((listener, tls)) => {
                        server.spawn(serve(listener, tls, routes::router(link.clone(), endpoint)));
                        serving = Some(endpoint.clone());
                    }
                    Err(error) => trouble = Some(format!("{error:#}")),
                }
            }
        }
        let devices: Vec<u32> = paired
            .iter()
            .flat_map(|paired| &paired.devices)
            .map(|it| it.number)
            .collect();
        // A device that was paired and revoked between two looks shows only in the count, and must still be cut off.
        let news = (
            devices.clone(),
            trouble.clone(),
            paired.as_ref().ok().map(|paired| paired.last_number),
        );
        if reported.replace(news.clone()) != Some(news) {
            link.mailbox.send(PhoneMessage::Paired { devices, trouble }).await;
        }
        sleep(LOOK_EVERY).await;
    }
}

async fn open(endpoint: &LinkAddress, settings: &PhoneSettings) -> Result<(TcpListener, TlsAcceptor)> {
    let address = endpoint.address;
    let is_allowed = settings.address.is_none_or(|only| only == address.ip());
    ensure!(
        is_allowed,
        "phones were paired at {address}, which is not `phone.address`; run `sayso pair` again"
    );
    let tls = endpoint.tls()?.into();
    let listener = TcpListener::bind(address).await;
    Ok((
        listener
            .with_context(|| format!("cannot listen on {address}; if the network has changed, run `sayso pair`"))?,
        tls,
    ))
}

/// One remote address. Each of its open connections holds a clone of `visits`.
struct PhoneVisitor {
    visits: Arc<()>,
    arrivals: RateLimiter,
}

async fn serve(listener: TcpListener, tls: TlsAcceptor, router: Router) {
    let (mut visitors, mut visits) = (HashMap::<IpAddr, PhoneVisitor>::new(), JoinSet::new());
    loop {
        let Ok((stream, from)) = listener.accept().await else {
            sleep(LOOK_EVERY).await;
            continue;
        };
        let now = Instant::now();
        while visits.try_join_next().is_some() {}
        visitors.retain(|_, visitor| Arc::strong_count(&visitor.visits) > 1 || !visitor.arrivals.is_untouched(now));
        let new = || PhoneVisitor {
            visits: Arc::default(),
            arrivals: RateLimiter::new(10.0, 100.0, now),
        };
        let visitor = visitors.entry(from.ip()).or_insert_with(new);
        let has_room = visits.len() < MOST_VISITS && Arc::strong_count(&visitor.visits) <= MOST_VISITS_EACH;
        if has_room && visitor.arrivals.spend(1.0, now) {
            visits.spawn(timeout(
                LONGEST_VISIT,
                visit(stream, tls.clone(), router.clone(), Arc::clone(&visitor.visits)),
            ));
        }
    }
}

/// Ends when the connection closes or becomes a WebSocket.
async fn visit(stream: TcpStream, tls: TlsAcceptor, router: Router, _counted: Arc<()>) -> Result<()> {
    stream.set_nodelay(true)?;
    let stream = TokioIo::new(timeout(HANDSHAKE, tls.accept(stream)).await??);
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HANDSHAKE);
    Ok(http
        .serve_connection(stream, TowerToHyperService::new(router))
        .with_upgrades()
        .await?)
}
