// Prometheus's text format. Labels come from the list of routes, never from a request, so their number is bounded.
const BUCKETS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30];

export type Gauges = Readonly<Record<string, readonly [help: string, value: number]>>;

const family = (name: string, type: string, help: string, samples: readonly string[]): string[] => [
  `# HELP ${name} ${help}`,
  `# TYPE ${name} ${type}`,
  ...samples.map((sample) => name + sample),
];

export function createMetrics() {
  const requests = new Map<string, number>();
  const durations = new Map<string, { readonly within: number[]; sum: number; count: number }>();
  return {
    observe(route: string, status: number, seconds: number): void {
      const labels = `{route="${route}",status="${status}"}`;
      requests.set(labels, (requests.get(labels) ?? 0) + 1);
      const taken = durations.get(route) ?? { within: BUCKETS.map(() => 0), sum: 0, count: 0 };
      durations.set(route, taken);
      for (const [i, bound] of BUCKETS.entries()) if (seconds <= bound) taken.within[i] = (taken.within[i] ?? 0) + 1;
      taken.sum += seconds;
      taken.count++;
    },
    text(gauges: Gauges): string {
      const counts = [...requests].map(([labels, count]) => `${labels} ${count}`);
      const times = [...durations].flatMap(([route, { within, sum, count }]) => [
        ...BUCKETS.map((bound, i) => `_bucket{route="${route}",le="${bound}"} ${within[i]}`),
        `_bucket{route="${route}",le="+Inf"} ${count}`,
        `_sum{route="${route}"} ${sum}`,
        `_count{route="${route}"} ${count}`,
      ]);
      const { user, system } = process.cpuUsage();
      const lines = [
        ...family("heldover_requests_total", "counter", "Requests answered.", counts),
        ...family("heldover_request_duration_seconds", "histogram", "Time to answer.", times),
        ...family("process_cpu_seconds_total", "counter", "CPU time used.", [` ${(user + system) / 1e6}`]),
        ...Object.entries(gauges).flatMap(([name, [help, value]]) => family(name, "gauge", help, [` ${value}`])),
      ];
      return `${lines.join("\n")}\n`;
    },
  };
}
