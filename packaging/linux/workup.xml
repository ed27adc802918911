<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!-- By name alone: the first bytes are those of any gzip file. -->
  <mime-type type="application/x-workup-case">
    <comment>Workup case</comment>
    <sub-class-of type="application/gzip"/>
    <icon name="workup"/>
    <glob pattern="*.workup"/>
  </mime-type>
</mime-info>
