import { useEffect, useState } from "preact/hooks";

/** The time, which renders its user again every `periodMs`; never, if that is null. */
export function useNow(periodMs: number | null): number {
  const [, setTicks] = useState(0);
  useEffect(() => {
    if (periodMs === null) return;
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), periodMs);
    return () => clearInterval(timer);
  }, [periodMs]);
  return Date.now();
}

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const MINUTES_IN = [
  ["day", 1440],
  ["hour", 60],
  ["minute", 1],
] as const;

export function Ago({ time }: { time: string }) {
  const minutes = (useNow(30_000) - Date.parse(time)) / 60_000;
  const unit = MINUTES_IN.find(([, length]) => minutes >= length);
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {unit ? relative.format(-Math.floor(minutes / unit[1]), unit[0]) : "just now"}
    </time>
  );
}
