//! Tells the workbench's own requests from those that another site makes a browser send.

/// A site that points its own name at this computer shows in `Host`; one that calls across sites
/// shows in `Origin`. The port is free, so that a tunnel from another port works.
pub fn is_own_page(host: Option<&str>, origin: Option<&str>) -> bool {
    let Some(host) = host else { return false };
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
        && port.parse::<u16>().is_ok()
        && origin.is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
}

#[cfg(test)]
mod tests {
    use super::is_own_page;

    #[test]
    fn only_loopback_names_pass() {
        for host in ["127.0.0.1:8417", "localhost:9000", "LOCALHOST"] {
            assert!(is_own_page(Some(host), None), "{host}");
        }
        for host in ["example.test:8417", "localhost.example.test", "localhost:1@example.test", ""]
        {
            assert!(!is_own_page(Some(host), None), "{host}");
        }
        assert!(!is_own_page(None, None));
    }

    #[test]
    fn an_origin_must_be_the_host_itself() {
        let host = Some("localhost:8417");
        assert!(is_own_page(host, Some("http://localhost:8417")));
        for origin in ["http://localhost:8418", "http://example.test", "null"] {
            assert!(!is_own_page(host, Some(origin)), "{origin}");
        }
    }
}
