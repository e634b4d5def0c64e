# What `make install` adds to the programs.

systemdsystemunitdir = $(prefix)/lib/systemd/system
udevrulesdir = $(prefix)/lib/udev/rules.d
sysusersdir = $(prefix)/lib/sysusers.d
completiondir = $(datadir)/bash-completion/completions

systemdsystemunit_DATA = dist/busrigd.service dist/busrig-nightly.service
dist_systemdsystemunit_DATA = dist/busrig-nightly.timer
dist_udevrules_DATA = dist/60-busrig.rules
sysusers_DATA = dist/sysusers/busrig.conf
completion_DATA = dist/completion/busrig
man_MANS = dist/busrig.1 dist/busrigd.8
# Naming the folder itself would name the target `dist`, which would then call itself for ever.
EXTRA_DIST += debian dist/60-busrig.rules dist/busrig-nightly.service.in dist/busrig-nightly.timer \
	dist/busrig.sysusers dist/busrigd.service.in dist/completion.sh dist/manual.sh dist/slurm
CLEANFILES += $(systemdsystemunit_DATA) $(sysusers_DATA) $(completion_DATA) $(man_MANS)

dist/%.service: dist/%.service.in Makefile
	$(AM_V_GEN)$(MKDIR_P) dist && sed 's|@[b]indir@|$(bindir)|; s|@[s]ysconfdir@|$(sysconfdir)|' $< >$@
dist/sysusers/busrig.conf: dist/busrig.sysusers
	$(AM_V_GEN)install -D -m 644 $< $@
dist/completion/busrig: dist/completion.sh
	$(AM_V_GEN)install -D -m 644 $< $@
dist/busrig.1: busrig$(EXEEXT) dist/manual.sh
	$(AM_V_GEN)$(MKDIR_P) dist && $(srcdir)/dist/manual.sh ./busrig 1 \
		'time variants of a routine on a retro console' $(docdir) >$@
dist/busrigd.8: busrigd$(EXEEXT) dist/manual.sh
	$(AM_V_GEN)$(MKDIR_P) dist && $(srcdir)/dist/manual.sh ./busrigd 8 \
		'run the jobs of a busrig lab' $(docdir) >$@

# Whole folders, which Automake cannot name.
install-data-local:
	cd $(srcdir) && find experiments firmware/marks -type f ! -name local.mk \
		-exec install -D -m 644 {} '$(DESTDIR)$(pkgdatadir)/{}' \;
	install -D -m 644 -t '$(DESTDIR)$(docdir)' $(srcdir)/README.md
	install -D -m 644 -t '$(DESTDIR)$(docdir)/docs' $(srcdir)/docs/*

uninstall-local:
	rm -rf '$(DESTDIR)$(pkgdatadir)' '$(DESTDIR)$(docdir)'
