//! What an object holds: its number, its text, or the words and click handler of a box on a page.

use sayso_desktop::common::outline::{VALUE_LENGTH, caption, has_caption, tidy_name};
use sayso_desktop::{Control, Role, ValueRange};

use super::link::{ACTION, AtspiElement, AtspiLink, VALUE};
use super::text;
use super::visit::VisitContext;
use super::vocabulary::{Toolkit, role};

const TALLEST_BUTTON: i32 = 200;

#[derive(Default)]
pub struct Details {
    range: Option<ValueRange>,
    value: Option<String>,
    prose: Option<String>,
    shown: Option<String>,
    has_click_handler: bool,
}

impl Details {
    pub async fn read(
        link: &AtspiLink,
        element: &AtspiElement,
        control: &Control,
        native: u32,
        setting: &VisitContext,
    ) -> Self {
        let mut details = Self::default();
        let is_on_page = link.toolkit.is_web() && setting.document.is_some();
        if matches!(control.role, Role::Slider | Role::ScrollBar) {
            let number = |name| link.property::<f64>(element, VALUE, name);
            if let (Ok(current), Ok(min), Ok(max)) =
                tokio::join!(number("CurrentValue"), number("MinimumValue"), number("MaximumValue"))
            {
                details.range = Some(ValueRange { current, min, max });
            }
        }
        if !control.secure && (control.editable || matches!(control.role, Role::TextField | Role::Terminal)) {
            details.value = text::excerpt(link, element, VALUE_LENGTH, control.role == Role::Terminal).await;
        } else if is_on_page && has_caption(control.role) && !control.name.is_empty() {
            // Links are most of what a page has scrolled away, and each would cost a call.
            if control.showing || control.role == Role::Button {
                details.shown = text::shown_on(link, element).await;
            }
        } else if is_on_page && control.showing {
            let is_box = matches!(control.role, Role::Group | Role::Other);
            if could_be_button(control) && native != role::PARAGRAPH {
                details.has_click_handler = link
                    .call::<String>(element, ACTION, "GetName", &0_i32)
                    .await
                    .is_ok_and(|it| it == "click");
            }
            if details.has_click_handler && !control.name.is_empty() {
                details.shown = text::shown_on(link, element).await;
            }
            // Gecko has no objects for runs of text: the words belong to the box around them.
            if link.toolkit == Toolkit::Gecko && (is_box && control.name.is_empty() || control.role == Role::Document) {
                details.prose = text::prose(link, element).await;
            }
        }
        details
    }

    pub fn apply(self, control: &mut Control) {
        control.range = self.range;
        control.value = self.value.or(control.value.take());
        control.caption = caption(&self.shown.unwrap_or_default(), &control.name);

        match self.prose {
            Some(prose) if control.role == Role::Document => control.value = Some(prose),
            Some(prose) => {
                (control.role, control.name) = (Role::Label, tidy_name(&prose));
                control.value = Some(prose).filter(|prose| *prose != control.name);
            }
            None => {}
        }
        if self.has_click_handler {
            (control.role, control.pressable) = (Role::Button, true);
        }
    }
}

/// Pages make buttons of any small box. A large one with a click handler is only listening for its content.
pub fn could_be_button(control: &Control) -> bool {
    matches!(control.role, Role::Group | Role::Other | Role::Image)
        && control.bounds.is_some_and(|it| it.height <= TALLEST_BUTTON)
}
