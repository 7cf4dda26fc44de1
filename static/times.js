// Pages give times in UTC. This rewrites them in the reader's zone, and the title keeps the UTC.
function showLocalTimes() {
  const { lang } = document.documentElement;
  const locale = lang === "en" ? "en-GB" : lang;
  for (const element of document.querySelectorAll("time[datetime]")) {
    element.textContent = new Date(element.dateTime).toLocaleString(locale, {
      day: "numeric",
      month: "short",
      year: "numeric",
      hour: "2-digit",
      minute: "2-digit",
      second: element.dataset.precision === "seconds" ? "2-digit" : undefined,
      hourCycle: "h23",
      timeZoneName: "short",
    });
  }
}

showLocalTimes();
document.addEventListener("htmx:afterSwap", showLocalTimes);
