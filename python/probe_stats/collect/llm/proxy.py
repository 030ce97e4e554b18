"""The way to a server: directly, or through the one proxy that the environment names for it."""

import ipaddress
import os
import re
import ssl
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import openai

from probe_stats.core.errors import InputError


def is_local(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def proxy_for(url: str) -> str | None:
    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or is_local(parts.hostname or "") or proxy_bypass(parts.netloc):
        return None
    # GNOME writes socks:// for SOCKS 5.
    return re.sub(r"^socks://", "socks5://", proxy) if "://" in proxy else f"http://{proxy}"


def http_client(url: str, **settings: Any) -> Any:
    """Left to itself, the library sets up every proxy in the environment, needed or not."""
    if os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
        settings["verify"] = ssl.create_default_context()
    try:
        return openai.DefaultHttpxClient(proxy=proxy_for(url), trust_env=False, **settings)
    except ImportError:
        raise InputError("call-proxy-no-socks") from None
    except Exception as error:  # its words are left out: a proxy's address may hold a password
        if isinstance(error, ValueError) or type(error).__name__ == "InvalidURL":
            raise InputError("call-proxy", address=url) from None
        raise
