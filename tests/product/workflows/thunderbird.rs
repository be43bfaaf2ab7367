//! A real Thunderbird on a scratch profile, whose only server is on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::PrivateDesktop;

const SWITCHED_OFF: &str = "mail.shell.checkDefaultClient mail.accounthub.enabled mailnews.start_page.enabled \
    mail.inappnotifications.enabled datareporting.policy.dataSubmissionEnabled datareporting.healthreport.uploadEnabled \
    toolkit.telemetry.enabled app.update.enabled extensions.update.enabled extensions.getAddons.cache.enabled \
    extensions.blocklist.enabled offline.autoDetect network.captive-portal-service.enabled \
    network.connectivity-service.enabled network.manage-offline-status mail.biff.show_alert";

#[derive(Clone)]
pub struct Message {
    pub from: String,
    pub subject: String,
    pub body: String,
    pub is_read: bool,
}

pub fn unread(from: &str, subject: &str, body: &str) -> Message {
    Message {
        from: from.into(),
        subject: subject.into(),
        body: body.into(),
        is_read: false,
    }
}

pub struct Thunderbird {
    /// What the server has accepted: each message after its `RCPT` lines.
    accepted: Arc<Mutex<Vec<String>>>,
}

impl Thunderbird {
    /// Message `n` of the inbox, oldest first, has the id `<mN@example.test>`. Each event is a title, its days from
    /// today, and its hour. The app is left for Sayso to start.
    pub fn install(desktop: &PrivateDesktop, inbox: &[Message], events: &[(&str, i32, u8)]) -> Self {
        let (listener, accepted) = (
            TcpListener::bind("127.0.0.1:0").unwrap(),
            Arc::<Mutex<Vec<String>>>::default(),
        );
        let (port, log) = (listener.local_addr().unwrap().port(), Arc::clone(&accepted));
        std::thread::spawn(move || {
            listener
                .incoming()
                .flatten()
                .for_each(|stream| drop(accept_mail(&stream, &log)))
        });

        let (profile, date) = (desktop.home().join("mail"), |args: &[&str]| {
            desktop.output("date", args).trim().to_owned()
        });
        std::fs::create_dir_all(profile.join("Mail/Local Folders")).unwrap();
        let day = date(&["-d", "yesterday", "+%a, %d %b %Y"]);
        let mbox = inbox.iter().enumerate().map(
            |(
                n,
                Message {
                    from,
                    subject,
                    body,
                    is_read,
                },
            )| {
                format!(
                    "From - Thu Jan  1 00:00:00 2026\nX-Mozilla-Status: 000{}\nFrom: {from}\nTo: me@example.test\n\
                 Subject: {subject}\nDate: {day} 10:{:02}:{:02} +0000\nMessage-ID: <m{n}@example.test>\n\
                 Content-Type: text/plain; charset=UTF-8\n\n{body}\n\n",
                    u8::from(*is_read),
                    n / 60,
                    n % 60
                )
            },
        );
        std::fs::write(profile.join("Mail/Local Folders/Inbox"), mbox.collect::<String>()).unwrap();
        let entries = events.iter().enumerate().map(|(n, (title, days, hour))| {
            let start = format!("{}T{hour:02}", date(&["-d", &format!("{days} days"), "+%Y%m%d"]));
            format!("BEGIN:VEVENT\nUID:e{n}\nDTSTART:{start}0000\nDTEND:{start}3000\nSUMMARY:{title}\nEND:VEVENT\n")
        });
        let calendar = format!(
            "BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:test\n{}END:VCALENDAR\n",
            entries.collect::<String>()
        );
        std::fs::write(profile.join("work.ics"), calendar).unwrap();

        let mut preferences = account(port);
        SWITCHED_OFF
            .split(' ')
            .for_each(|name| preferences[name] = json!(false));
        if !events.is_empty() {
            preferences["calendar.registry.work.type"] = json!("ics");
            preferences["calendar.registry.work.name"] = json!("Work");
            preferences["calendar.registry.work.uri"] = json!(format!("file://{}/work.ics", profile.display()));
            preferences["calendar.registry.work.calendar-main-in-composite"] = json!(true);
        }
        let lines = preferences
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, value)| format!("user_pref({name:?}, {value});\n"));
        std::fs::write(profile.join("user.js"), lines.collect::<String>()).unwrap();
        let entry = format!(
            "[Desktop Entry]\nType=Application\nName=Thunderbird\nExec=thunderbird --no-remote --profile {}\n\
             Categories=Network;Email;\nStartupWMClass=thunderbird-default\n",
            profile.display()
        );
        std::fs::write(
            desktop.home().join(".local/share/applications/thunderbird.desktop"),
            entry,
        )
        .unwrap();
        Self { accepted }
    }

    pub fn sent(&self) -> Vec<String> {
        self.accepted.lock().unwrap().clone()
    }
}

fn account(port: u16) -> Value {
    json!({
        "mail.accountmanager.accounts": "account1",
        "mail.accountmanager.defaultaccount": "account1",
        "mail.accountmanager.localfoldersserver": "server1",
        "mail.account.account1.server": "server1",
        "mail.account.account1.identities": "id1",
        "mail.server.server1.type": "none",
        "mail.server.server1.hostname": "Local Folders",
        "mail.server.server1.name": "Local Folders",
        "mail.server.server1.userName": "nobody",
        "mail.server.server1.directory-rel": "[ProfD]Mail/Local Folders",
        "mail.identity.id1.useremail": "me@example.test",
        "mail.identity.id1.fullName": "Me",
        "mail.identity.id1.smtpServer": "smtp1",
        "mail.identity.id1.valid": true,
        "mail.smtpservers": "smtp1",
        "mail.smtp.defaultserver": "smtp1",
        "mail.smtpserver.smtp1.hostname": "127.0.0.1",
        "mail.smtpserver.smtp1.port": port,
        "mail.smtpserver.smtp1.authMethod": 1,
        "mail.smtpserver.smtp1.try_ssl": 0,
        "mail.rights.version": 99,
        "mailnews.start_page_override.mstone": "ignore",
        "mail.provider.suppress_dialog_on_startup": true,
        "mail.spotlight.firstRunDone": true,
        "network.dns.disabled": true,
    })
}

/// As much SMTP as one client needs.
fn accept_mail(mut stream: &TcpStream, accepted: &Mutex<Vec<String>>) -> std::io::Result<()> {
    let (mut lines, mut envelope) = (BufReader::new(stream).lines().map_while(Result::ok), Vec::new());
    stream.write_all(b"220 loopback\r\n")?;
    while let Some(line) = lines.next() {
        match line.get(..4) {
            Some("QUIT") => return stream.write_all(b"221 bye\r\n"),
            Some("RCPT") => envelope.push(line),
            Some("DATA") => {
                stream.write_all(b"354 go on\r\n")?;
                envelope.extend(lines.by_ref().take_while(|line| line != "."));
                accepted.lock().unwrap().push(std::mem::take(&mut envelope).join("\n"));
            }
            _ => {}
        }
        stream.write_all(b"250 ok\r\n")?;
    }
    Ok(())
}
