//! The accessibility bus, and which of its apps is behind a window.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use parking_lot::Mutex;
use sayso_desktop::{Error, Result, Window};
use zbus::Connection;
use zbus::zvariant::Value;

use super::link::{AtspiElement, AtspiLink, PROPERTIES, ROOT_PATH};
use super::vocabulary::AtspiState;
use crate::held;

const DAEMON: &str = "org.freedesktop.DBus";
const LAUNCHER: &str = "org.a11y.Bus";
const LAUNCHER_PATH: &str = "/org/a11y/bus";
/// For apps that are only being asked whether a window is theirs. One of them may be hung.
const BYSTANDER_PATIENCE: Duration = Duration::from_millis(150);

pub struct ElementRegistry {
    /// Tells this bus from earlier ones, whose apps had the same names.
    pub generation: u64,
    bus: Connection,
    apps: Mutex<HashMap<Arc<str>, Member>>,
    departed: Mutex<Vec<Arc<str>>>,
}

#[derive(Default)]
struct Member {
    pid: u32,
    link: Option<Arc<AtspiLink>>,
}

impl ElementRegistry {
    pub async fn connect(generation: u64) -> Result<Self> {
        let bus = async {
            let address = match std::env::var("AT_SPI_BUS_ADDRESS")
                .ok()
                .filter(|address| !address.is_empty())
            {
                Some(address) => address,
                None => enable_accessibility().await?,
            };
            zbus::connection::Builder::address(address.as_str())?.build().await
        };
        let bus = bus.await.map_err(|error| Error::NoAccessibilityBus {
            cause: error.to_string(),
        })?;
        Ok(Self {
            generation,
            bus,
            apps: Mutex::default(),
            departed: Mutex::default(),
        })
    }

    pub fn is_closed(&self) -> bool {
        self.bus.is_closed()
    }

    /// The apps that were found to have left since this was last asked.
    pub fn take_departed(&self) -> Vec<Arc<str>> {
        std::mem::take(&mut held(&self.departed))
    }

    pub async fn link(&self, owner: &Arc<str>) -> Result<Arc<AtspiLink>> {
        let kept = held(&self.apps).get(owner).and_then(|member| member.link.clone());
        if let Some(link) = kept.filter(|link| !link.is_closed()) {
            return Ok(link);
        }
        let link = Arc::new(AtspiLink::open(&self.bus, owner).await?);
        held(&self.apps).entry(Arc::clone(owner)).or_default().link = Some(Arc::clone(&link));
        Ok(link)
    }

    /// The apps that may own `window`.
    pub async fn links_for(&self, window: &Window) -> Result<Vec<Arc<AtspiLink>>> {
        let members = self.members().await?;
        let mut owners: Vec<_> = members
            .iter()
            .filter(|(_, pid)| *pid == window.pid)
            .map(|(owner, _)| owner)
            .collect();
        if owners.is_empty() {
            // A sandboxed app's window carries a process id from inside its sandbox.
            let claims = members
                .iter()
                .map(|(owner, _)| tokio::time::timeout(BYSTANDER_PATIENCE, self.claims(owner, window)));
            let claims = join_all(claims).await;
            owners = members
                .iter()
                .zip(claims)
                .filter(|(_, claim)| *claim == Ok(true))
                .map(|((owner, _), _)| owner)
                .collect();
        }
        Ok(join_all(owners.into_iter().map(|owner| self.link(owner)))
            .await
            .into_iter()
            .flatten()
            .collect())
    }

    async fn claims(&self, owner: &str, window: &Window) -> bool {
        let app = AtspiLink::over(&self.bus, AtspiElement::new(owner, ROOT_PATH));
        for frame in app.children(&app.root).await.unwrap_or_default() {
            let is_active = app
                .states(&frame)
                .await
                .is_ok_and(|states| states.has(AtspiState::Active));
            if is_active && !window.title.is_empty() && app.name(&frame).await == window.title {
                return true;
            }
        }
        false
    }

    /// Every app with its process id. Those that have left are forgotten, and their sockets closed.
    async fn members(&self) -> Result<Vec<(Arc<str>, u32)>> {
        let registry = AtspiLink::over(&self.bus, AtspiElement::new("org.a11y.atspi.Registry", ROOT_PATH));
        let unreachable = |_| Error::NoAccessibilityBus {
            cause: "its registry does not answer".into(),
        };
        let roots = registry.children(&registry.root).await.map_err(unreachable)?;
        let has_left = |owner: &Arc<str>, _: &mut _| roots.iter().all(|root| root.owner != *owner);
        held(&self.departed).extend(held(&self.apps).extract_if(has_left).map(|(owner, _)| owner));
        let daemon = AtspiElement::new(DAEMON, "/org/freedesktop/DBus");
        let mut members = Vec::new();
        for AtspiElement { owner, .. } in roots {
            let known = held(&self.apps)
                .get(&owner)
                .map(|member| member.pid)
                .filter(|pid| *pid != 0);
            let pid = match known {
                Some(pid) => pid,
                None => registry
                    .call(&daemon, DAEMON, "GetConnectionUnixProcessID", &&*owner)
                    .await
                    .unwrap_or(u32::MAX),
            };
            held(&self.apps).entry(Arc::clone(&owner)).or_default().pid = pid;
            members.push((owner, pid));
        }
        Ok(members)
    }
}

/// Tells the session that assistive technology is running, as a screen reader does, and returns the bus's address.
async fn enable_accessibility() -> zbus::Result<String> {
    let session = Connection::session().await?;
    let address = session
        .call_method(Some(LAUNCHER), LAUNCHER_PATH, Some(LAUNCHER), "GetAddress", &())
        .await?;
    let enabled = ("org.a11y.Status", "IsEnabled", Value::from(true));
    if let Err(error) = session
        .call_method(Some(LAUNCHER), LAUNCHER_PATH, Some(PROPERTIES), "Set", &enabled)
        .await
    {
        log::warn!("some apps may hide their controls, since accessibility could not be switched on: {error}");
    }
    address.body().deserialize()
}
