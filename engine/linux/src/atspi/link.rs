//! Calls to one app's accessible objects.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI32};
use std::time::Duration;

use parking_lot::Mutex;
use sayso_desktop::{Error, Point, Rect, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::names::{BusName, InterfaceName, MemberName, UniqueName};
use zbus::zvariant::{DynamicType, ObjectPath, OwnedObjectPath, OwnedValue, Type};
use zbus::{Connection, Message};

use super::vocabulary::{States, Toolkit};
use crate::held;

pub const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
pub const ACTION: &str = "org.a11y.atspi.Action";
pub const COMPONENT: &str = "org.a11y.atspi.Component";
pub const TEXT: &str = "org.a11y.atspi.Text";
pub const VALUE: &str = "org.a11y.atspi.Value";
pub const PROPERTIES: &str = "org.freedesktop.DBus.Properties";
pub const ROOT_PATH: &str = "/org/a11y/atspi/accessible/root";
const SCREEN_COORDINATES: u32 = 0;
const WINDOW_COORDINATES: u32 = 1;
const APPLICATION: &str = "org.a11y.atspi.Application";
/// An action that opens a modal dialog is answered only when the dialog closes, if ever.
const ACTION_ANSWER_TIME: Duration = Duration::from_millis(200);
const ACTION_CONNECTION_LIFE: Duration = Duration::from_secs(30);
const CONNECTIONS_KEPT: usize = 16;

/// An object reference as it travels: its owner on the bus, and its path.
pub type Reference = (String, OwnedObjectPath);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AtspiElement {
    pub owner: Arc<str>,
    pub path: Arc<str>,
}

impl AtspiElement {
    pub fn new(owner: &str, path: &str) -> Self {
        Self {
            owner: owner.into(),
            path: path.into(),
        }
    }

    /// `None` for the null reference.
    pub fn referred_to((owner, path): &Reference) -> Option<Self> {
        (!owner.is_empty() && !path.ends_with("/null")).then(|| Self::new(owner, path))
    }
}

pub struct AtspiLink {
    pub root: AtspiElement,
    pub toolkit: Toolkit,
    /// The app's list of all its objects proved missing, or far longer than one window needs.
    pub skips_snapshot: AtomicBool,
    /// The title of the window at the last read, if that read found it small. A large one takes seconds to list.
    pub last_small: Mutex<Option<String>>,
    /// Where a child was last in sight among very many.
    pub last_in_sight: AtomicI32,
    bus: Connection,
    /// The app's own socket, where it has one: its address, and a connection that is about twice as fast as the bus.
    direct: Option<(String, Connection)>,
    /// The connections that carried the latest actions.
    acted_on: Mutex<VecDeque<Connection>>,
}

impl AtspiLink {
    /// Enough to ask the bus and its registry.
    pub fn over(bus: &Connection, root: AtspiElement) -> Self {
        Self {
            root,
            toolkit: Toolkit::Plain,
            skips_snapshot: AtomicBool::new(false),
            last_small: Mutex::default(),
            last_in_sight: AtomicI32::new(0),
            bus: bus.clone(),
            direct: None,
            acted_on: Mutex::default(),
        }
    }

    pub async fn open(bus: &Connection, owner: &str) -> Result<Self> {
        let link = Self::over(bus, AtspiElement::new(owner, ROOT_PATH));
        let (name, version, address) = tokio::join!(
            link.property::<String>(&link.root, APPLICATION, "ToolkitName"),
            link.property::<String>(&link.root, APPLICATION, "Version"),
            link.call::<String>(&link.root, APPLICATION, "GetApplicationBusAddress", &()),
        );
        let direct = match address.ok().filter(|address| address.starts_with("unix:")) {
            Some(address) => connect_directly(&address)
                .await
                .ok()
                .map(|connection| (address, connection)),
            None => None,
        };
        Ok(Self {
            toolkit: Toolkit::named(&name?, &version.unwrap_or_default()),
            direct,
            ..link
        })
    }

    pub fn is_closed(&self) -> bool {
        self.bus.is_closed()
            || self
                .direct
                .as_ref()
                .is_some_and(|(_, connection)| connection.is_closed())
    }

    pub async fn call<R: DeserializeOwned + Type>(
        &self,
        element: &AtspiElement,
        interface: &'static str,
        method: &'static str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Result<R> {
        self.ask(element, interface, method, arguments)
            .await?
            .body()
            .deserialize()
            .map_err(Error::failed)
    }

    pub async fn ask(
        &self,
        element: &AtspiElement,
        interface: &'static str,
        method: &'static str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Result<Message> {
        let direct = self.direct.as_ref().filter(|_| element.owner == self.root.owner);
        send(
            direct.map_or(&self.bus, |(_, connection)| connection),
            element,
            interface,
            method,
            arguments,
        )
        .await
    }

    /// Calls a method that changes something. No answer is not a failure, and is never a reason to call again.
    pub async fn act(
        &self,
        element: &AtspiElement,
        interface: &'static str,
        method: &'static str,
        arguments: impl Serialize + DynamicType + Send + Sync + 'static,
    ) -> Result<()> {
        // While a dialog that the call opened is up, GTK 3 answers nothing more on the connection that carried it.
        let connection = match self.direct.as_ref().filter(|_| element.owner == self.root.owner) {
            Some((address, _)) => connect_directly(address).await.map_err(|_| Error::Gone)?,
            None => self.bus.clone(),
        };
        // It answers before it acts, and if that connection then closes, the dialog deadlocks at the next key.
        if interface == ACTION && self.toolkit == Toolkit::Plain {
            let mut kept = held(&self.acted_on);
            kept.truncate(CONNECTIONS_KEPT);
            kept.push_front(connection.clone());
        }
        let element = element.clone();
        let call = async move { send(&connection, &element, interface, method, &arguments).await };
        let sent = tokio::spawn(tokio::time::timeout(ACTION_CONNECTION_LIFE, call));
        match tokio::time::timeout(ACTION_ANSWER_TIME, sent).await {
            Ok(Ok(Ok(Err(Error::Unsupported)))) => Err(Error::Unsupported),
            Ok(Ok(Ok(Ok(answer)))) if answer.body().deserialize::<bool>().is_ok_and(|did| !did) => {
                Err(Error::Unsupported)
            }
            _ => Ok(()),
        }
    }

    pub async fn property<R: TryFrom<OwnedValue>>(
        &self,
        element: &AtspiElement,
        interface: &str,
        name: &str,
    ) -> Result<R> {
        let value: OwnedValue = self.call(element, PROPERTIES, "Get", &(interface, name)).await?;
        value.try_into().map_err(|_| Error::Unsupported)
    }

    pub async fn states(&self, element: &AtspiElement) -> Result<States> {
        Ok(States::from_words(
            &self.call::<Vec<u32>>(element, ACCESSIBLE, "GetState", &()).await?,
        ))
    }

    pub async fn role(&self, element: &AtspiElement) -> Result<u32> {
        self.call(element, ACCESSIBLE, "GetRole", &()).await
    }

    pub async fn name(&self, element: &AtspiElement) -> String {
        self.property(element, ACCESSIBLE, "Name").await.unwrap_or_default()
    }

    pub async fn parent(&self, element: &AtspiElement) -> Option<AtspiElement> {
        AtspiElement::referred_to(&self.property::<Reference>(element, ACCESSIBLE, "Parent").await.ok()?)
    }

    pub async fn children(&self, element: &AtspiElement) -> Result<Vec<AtspiElement>> {
        self.elements(element, ACCESSIBLE, "GetChildren", &()).await
    }

    pub async fn elements(
        &self,
        element: &AtspiElement,
        interface: &'static str,
        method: &'static str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Result<Vec<AtspiElement>> {
        let references: Vec<Reference> = self.call(element, interface, method, arguments).await?;
        Ok(references.iter().filter_map(AtspiElement::referred_to).collect())
    }

    pub async fn element(
        &self,
        element: &AtspiElement,
        interface: &'static str,
        method: &'static str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Option<AtspiElement> {
        AtspiElement::referred_to(&self.call(element, interface, method, arguments).await.ok()?)
    }

    /// In the toolkit's own units, and for GTK 4 from the corner of the window.
    pub async fn extents(&self, element: &AtspiElement) -> Option<Rect> {
        let (x, y, width, height) = self
            .call(element, COMPONENT, "GetExtents", &self.coordinates())
            .await
            .ok()?;
        Some(Rect { x, y, width, height })
    }

    /// `point` is in the units of [`Self::extents`], except that Chromium and Gecko take pixels.
    pub async fn child_at(&self, element: &AtspiElement, Point { x, y }: Point) -> Option<AtspiElement> {
        self.element(element, COMPONENT, "GetAccessibleAtPoint", &(x, y, self.coordinates()))
            .await
    }

    fn coordinates(&self) -> u32 {
        if self.toolkit == Toolkit::Gtk4 {
            WINDOW_COORDINATES
        } else {
            SCREEN_COORDINATES
        }
    }
}

async fn connect_directly(address: &str) -> zbus::Result<Connection> {
    zbus::connection::Builder::address(address)?.p2p().build().await
}

async fn send(
    connection: &Connection,
    element: &AtspiElement,
    interface: &'static str,
    method: &'static str,
    arguments: &(impl Serialize + DynamicType),
) -> Result<Message> {
    let owner = connection
        .is_bus()
        .then(|| BusName::Unique(UniqueName::from_str_unchecked(&element.owner)));
    let (path, interface) = (
        ObjectPath::from_str_unchecked(&element.path),
        InterfaceName::from_static_str_unchecked(interface),
    );
    let answer = connection.call_method(
        owner,
        path,
        Some(interface),
        MemberName::from_static_str_unchecked(method),
        arguments,
    );
    answer.await.map_err(|error| match error {
        zbus::Error::MethodError(name, ..)
            if !["UnknownObject", "ServiceUnknown", "NoReply"]
                .iter()
                .any(|it| name.ends_with(it)) =>
        {
            Error::Unsupported
        }
        _ => Error::Gone,
    })
}
