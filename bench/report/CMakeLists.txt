frameproof_folder(bench_report LINK bench_judge)
frameproof_embed(bench_report.css trend.js)
