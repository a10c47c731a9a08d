- hosts: all
  gather_facts: false
  tasks:
    - name: Make the document root
      ansible.builtin.file: {path: "{{ folder }}/www", state: directory, mode: "755"}
    - name: Write the page
      ansible.builtin.template: {src: index.html.j2, dest: "{{ folder }}/www/index.html", mode: "644"}
    - name: Say where it is
      ansible.builtin.set_stats:
        data: {document_root: "{{ folder }}/www"}
