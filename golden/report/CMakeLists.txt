frameproof_embed(web/report.html web/report.css web/approve.js web/case.js web/dom.js web/files.js web/picture.js
                 web/viewer.js web/report.js)
frameproof_folder(report LINK run bench_report os)
